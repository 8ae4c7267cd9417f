# The paper's nine conclusions, in our words, and the evidence that the report sets under each.
#
# `short` names a conclusion in the contents.
#
# No verdict and no measured number is written here. A name in `measured` or `holds_if` is a claim's
# id, or FINDING/EVIDENCE, and stands for its mean. A sentence of `measured` is left out until all
# of its numbers have been run. The verdict follows from `holds_if`, the findings and the claims.
conclusions:
  - statement: Linearity in many dimensions is enough to cause adversarial examples.
    short: Linearity
    explanation: >-
      A linear unit adds up its inputs, each times a weight. If every input moves by eps in the
      direction of its weight's sign, the small changes all add up, so the sum moves further the more
      inputs there are. On this view a model needs no depth to be fooled (sections 3 and 5).
    measured:
      - >-
        FGSM leaves softmax regression, a purely linear model, wrong on {softmax.fgsm_error}% of
        digits.
    holds_if:
      - {value: softmax.fgsm_error, above: 50}
      - {value: logistic.fgsm_error, above: 50}
    claims: [logistic.clean_error, logistic.fgsm_error, softmax.fgsm_error, softmax.fgsm_confidence]
    findings: [grows-with-dimension, fgsm-is-worst-case]
    figures: [mnist-linearity/dimension, mnist-logistic/figure-2]

  - statement: One gradient sign step fools linear, maxout, ReLU and convolutional models.
    short: One step fools
    explanation: >-
      Networks are built from nearly linear parts so that they are easy to train, and so the same
      cheap step should fool them too (section 4). A maxout unit outputs the largest of several
      linear functions, and a ReLU outputs the larger of one linear function and zero.
    measured:
      - >-
        The maxout net's error on MNIST goes from {maxout.clean_error}% to {maxout.fgsm_error}%.
      - The convolutional net's error on CIFAR-10 reaches {cifar.fgsm_error}%.
    holds_if:
      - {value: softmax.fgsm_error, above: 50}
      - {value: maxout.fgsm_error, above: 50}
      - {value: cifar.fgsm_error, above: 50}
    claims:
      - maxout.clean_error
      - maxout.fgsm_error
      - maxout.fgsm_confidence
      - cifar.whitened_std
      - cifar.fgsm_error
      - cifar.fgsm_confidence
    findings: [relu, rotation-fools, figure-1]
    figures:
      - mnist-eps-sweep/sweep
      - cifar10-maxout/sweep
      - imagenet-figure1/figure-1
      - imagenet-figure1/figure-1-inception
      - imagenet-figure1/figure-1-cat
      - mnist-perturbations/rotations
      - cifar10-maxout/examples

  - statement: The direction of a perturbation matters, and not the exact point that it reaches.
    short: Direction
    explanation: >-
      If adversarial examples fill wide regions, and not tiny pockets, then an image that has gone
      wrong should stay wrong as eps grows, and the perturbation made for one image should also work
      on others (sections 8 and 10).
    measured:
      - >-
        Of the digits that go wrong, {contiguous/stay wrong up to eps 10}% stay wrong as eps grows.
      - >-
        Another image's perturbation gives {shuffled/another image's}% error, and random signs give
        {shuffled/random signs}%.
    findings: [contiguous, shuffled]
    figures: [mnist-linearity/figure-4]

  - statement: Examples carry over between models, which often agree on the wrong class.
    short: Transfer
    explanation: >-
      Models that are trained for the same task learn similar weights, so an example made on one
      should fool another, and in the same way (section 8). If two models that both err chose among
      the nine wrong classes at random, they would agree one time in nine.
    measured:
      - >-
        Where both are fooled, softmax regression names the maxout net's class
        {agreement.softmax_given_both_wrong}% of the time.
    holds_if:
      - {value: agreement.softmax_given_both_wrong, above: 50}
    claims:
      - agreement.softmax_given_maxout_wrong
      - agreement.rbf_given_maxout_wrong
      - agreement.softmax_given_both_wrong
      - agreement.rbf_given_both_wrong
      - agreement.rbf_with_softmax
      - transfer.plain_to_adv
      - transfer.adv_to_plain
    findings: [disjoint-data, transfer-with-the-wide-plain-net]
    figures: [mnist-transfer/matrix]

  - statement: Adversarial training regularises beyond dropout, and gives some resistance.
    short: Adversarial training
    explanation: >-
      In adversarial training, half of the loss is taken on FGSM examples that are made afresh at
      every step. To regularise is to lower the error on clean test images. The paper adds that the
      model needs a hidden layer to gain from it (sections 5 and 6), so we also check that logistic
      regression's clean error rises under it. The resistance that is meant here is to FGSM alone.
    measured:
      - >-
        It takes the 1,600-unit net's clean error from {wide.clean_error}% to
        {wide_adv.clean_error}%, and leaves {wide_adv.fgsm_error}% error under FGSM.
      - Under a stronger attack, PGD, a 240-unit net so trained has {pgd/PGD}% error.
    holds_if:
      - {value: wide.clean_error, above: wide_adv.clean_error}
      - {value: 50, above: wide_adv.fgsm_error}
      - {value: l1-is-harsher/adversarial, above: l1-is-harsher/plain}
    claims:
      - adv.clean_error
      - wide.clean_error
      - wide_adv.clean_error
      - wide_adv.fgsm_error
      - wide_adv.fgsm_confidence
    findings:
      - narrow-net-underfits
      - wide-net-fits
      - local-filters
      - local-wide-filters
      - differentiable-regularise-less
      - hidden-units-grow
      - rotated-hidden-regularises-less
      - rotated-last-hidden-underfits
      - beside-the-wide-net
    figures: [mnist-adv-training/figure-3, mnist-adv-training-wide/filters]

  - statement: L1 decay and random noise do not do what adversarial training does.
    short: L1 and noise
    explanation: >-
      L1 decay adds the size of the weights to the loss, which looks like adversarial training but
      never lets up. Random noise of the same size as the attack mostly cancels out. The paper tries
      both as controls (sections 5 and 6).
    measured:
      - >-
        After training on noise, FGSM gives {sign_noise.fgsm_error}% or {uniform_noise.fgsm_error}%
        error, and L1 decay leaves {l1.train_error}% of the training set wrong.
    holds_if:
      - {value: sign_noise.fgsm_error, above: 50}
      - {value: uniform_noise.fgsm_error, above: 50}
      - {value: l1.train_error, above: 5}
    claims:
      - l1.train_error
      - sign_noise.fgsm_error
      - sign_noise.fgsm_confidence
      - uniform_noise.fgsm_error
      - uniform_noise.fgsm_confidence
    findings: [l1-is-harsher, small-l1]

  - statement: RBF nets are fooled only with low confidence.
    short: RBF nets
    explanation: >-
      A radial basis function (RBF) net is confident only near the centre that it has learnt for a
      class. An attack can change which class comes first, but it also moves the image away from
      every centre (section 7).
    measured:
      - >-
        The RBF net's confidence is {rbf.fgsm_confidence}% on its FGSM mistakes, and
        {rbf.clean_confidence}% on clean digits.
    holds_if:
      - {value: 10, above: rbf.fgsm_confidence}
    claims: [rbf.fgsm_error, rbf.fgsm_confidence, rbf.clean_confidence]

  - statement: Neither generative training nor an ensemble protects a model.
    short: Ensembles
    explanation: >-
      One might hope that a model of the images themselves would notice a fake, or that the quirks of
      single nets would average out. The paper tests a deep Boltzmann machine, which is a generative
      model, and the average of twelve nets (section 9).
    measured:
      - FGSM gives the generative model {mpdbm.fgsm_error}% error.
      - It gives an ensemble of twelve nets {ensemble.fgsm_error}% error.
    holds_if:
      - {value: mpdbm.fgsm_error, above: 50}
      - {value: ensemble.fgsm_error, above: 50}
    claims: [mpdbm.clean_error, mpdbm.fgsm_error, ensemble.fgsm_error, ensemble.member_fgsm_error]
    findings: [mean-logits]

  - statement: Models built from linear parts give noise a confident class, and RBF nets do not.
    short: Rubbish
    explanation: >-
      The paper calls an image of pure Gaussian noise rubbish, and counts an error whenever some class
      gets a probability above one half. A fooling image is such noise after one sign step towards a
      chosen class (the appendix).
    measured:
      - >-
        The maxout net gives a class to {rubbish.maxout_error}% of noise images, and the RBF net to
        {rubbish.rbf_error}%.
    holds_if:
      - {value: rubbish.maxout_error, above: 50}
      - {value: rubbish.softmax_error, above: 50}
      - {value: cifar_rubbish.error, above: 50}
      - {value: 1, above: rubbish.rbf_error}
    claims:
      - rubbish.maxout_error
      - rubbish.maxout_confidence
      - rubbish.sigmoid_error
      - rubbish.sigmoid_confidence
      - rubbish.softmax_error
      - rubbish.softmax_confidence
      - rubbish.rbf_error
      - rubbish.share_of_fives
      - rubbish.share_of_eights
      - rubbish.trained_error
      - cifar_rubbish.error
      - cifar_rubbish.confidence
      - cifar_rubbish.share_of_frogs
      - cifar_rubbish.share_of_absent
      - fooling.mean_success
      - fooling.airplane_success
      - fooling.frog_success
      - fooling.truck_success
    findings: [rubbish-training-is-free, rubbish-training-is-fooled]
    figures: [mnist-rubbish/classes, cifar10-rubbish/classes, cifar10-rubbish/figure-5]
