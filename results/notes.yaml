# The report shows these beside its tables, which hold the numbers.

# What we know of each claim that differs.
claims:
  maxout.clean_error: >-
    All five seeds of the reference result lie above the tolerance, so it is not the luck of one; the
    paper's value is a single run. The recipe is the authors', except that momentum goes on rising to 0.7
    in its second stage, and the step is tested against a float64 reference; we have not ruled out its
    bfloat16 products, which --set models.maxout.training.precision=float32 turns off.
  adv.clean_error: >-
    The reference result is one seed, and its error equals that of the best of our plain net's five
    seeds. So it neither shows nor rules out the paper's gain, and starts from a recipe that
    already misses the plain net's figure.
  sign_noise.fgsm_error: >-
    With the exact gradient nearly every image is misclassified, so the paper's conclusion stands: this
    noise is no defence. The textbook figure falls short of that only through rounding, so it follows how
    the net saturates; the reference result is one seed, and we do not know why it loses more than theirs.
  agreement.softmax_given_maxout_wrong: >-
    It depends strongly on softmax regression's L2 decay, which we fitted to other claims. In
    mnist-sensitivity the paper's value lies between ours and that for a sixth of our decay.
  agreement.rbf_with_softmax: >-
    It depends on how both shallow models were trained, and we fitted each to other claims. In
    mnist-sensitivity the RBF net that is best on validation data meets this number, but misses three
    that ours meets.
  rubbish.sigmoid_error: >-
    Sigmoid outputs lower the error, as the paper says, but by less; stopping after the first stage of
    training, in mnist-sensitivity, changes little. The reference result is one seed, and the paper does
    not say whether it trained the whole net again, as we do, or only its top layer.
  rubbish.sigmoid_confidence: >-
    It is of the same one net as the error above, and stopping earlier leaves it as it is. Our sigmoid
    net is surer of its mistakes than our softmax net, where the paper's is less sure.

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
  small-l1: >-
    The paper gives no size for its smaller decay, and no number. In the reference result a hundredth of
    its 0.0025 lowers the clean error to below all five seeds of the plain net, but that is one seed
    and the sampling intervals overlap. It gives no resistance to FGSM.
