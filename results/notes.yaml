# The report shows these beside its tables, which hold the numbers.

# What we know of each claim that differs.
claims:
  maxout.clean_error: >-
    This is one seed, and the paper's value lies just below its sampling interval. The step is tested
    against a float64 reference and the recipe is the authors', but we have not ruled out bfloat16
    products or the luck of the seed.
  adv.clean_error: >-
    This is one seed. Adversarial training lowers our clean error by about as much as it does the paper's,
    but from a plain net that is already worse than theirs.
  agreement.softmax_given_maxout_wrong: >-
    It depends strongly on softmax regression's L2 decay, which we fitted to other claims. With no decay,
    in mnist-sensitivity, it lies far above the paper's value instead of below.
  agreement.rbf_given_both_wrong: >-
    It depends on how the RBF net is trained, which the paper does not say. With a hundredth of our rate,
    in mnist-sensitivity, it lies above the paper's value instead of below.

# How to read the findings that go beyond the paper, and those that do not hold.
findings:
  rounding: >-
    On a confident image, float32 rounds the true class's probability to 1. Its term drops out of the
    textbook gradient, which then points the wrong way, so the attack fails on images that are not
    robust at all. The exact gradient has the same signs in exact arithmetic and cannot saturate. The
    gap between the two rows is what rounding costs; that it cost the authors the same is an inference,
    since their code is not public.
  pgd: >-
    The net was trained on one sign step, and resists that step. PGD takes forty smaller ones from a
    random start, within the same eps. Merely clipping FGSM's examples to the pixel range also undoes
    much of the gain: the net has learnt to mislead one attack, not to be robust.
