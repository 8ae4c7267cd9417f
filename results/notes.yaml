# What we know of each claim that differs. The report shows these; its tables hold the numbers.
maxout.clean_error: >-
  This is one seed, and the paper's value lies just below its sampling interval. The step is tested
  against a float64 reference and the recipe is the authors', but we have not ruled out bfloat16
  products or the luck of the seed.
rbf.fgsm_error: >-
  The paper does not say how its RBF net was trained, and we chose the rate on validation data. In
  mnist-sensitivity a tenth of that rate meets this number, but misses the confidence on mistakes.
rbf.clean_confidence: >-
  The net grows more confident the further it is trained, and ours is trained until validation error
  levels off. The lower rate that meets the FGSM error meets this number too.
adv.clean_error: >-
  This is one seed. Adversarial training lowers our clean error by about as much as it does the paper's,
  but from a plain net that is already worse than theirs.
agreement.softmax_given_maxout_wrong: >-
  It depends strongly on softmax regression's L2 decay, which we fitted to other claims. With no decay,
  in mnist-sensitivity, it lies far above the paper's value instead of below.
agreement.rbf_given_both_wrong: >-
  It depends on how the RBF net is trained, which the paper does not say. With a hundredth of our rate,
  in mnist-sensitivity, it lies above the paper's value instead of below.
