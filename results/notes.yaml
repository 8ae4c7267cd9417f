# The report shows these beside its tables, which hold the numbers.

# What we know of each claim that differs.
claims:
  maxout.clean_error: >-
    The mean is three test images beyond the tolerance, and the paper's value is inside its interval. The
    paper gives one training's error, and each of our five is above it, from 0.99% to 1.16%. These nets were
    trained in float32, so bfloat16 is not the cause, and we do not know what is.
  wide_adv.clean_error: >-
    These nets made their training examples with dropout off, and the corrected recipe waits for a GPU.
    Every seed is better than every seed of the plain wide net, so the paper's conclusion stands, with a
    smaller gain. The correction lowered the 240-unit net's error.
  wide_adv.fgsm_error: >-
    These nets resist FGSM better than the paper's, on every seed. They made their training examples with
    dropout off. The corrected recipe brings four of the 240-unit net's five seeds close to this number, and
    has not been run at this width.
  transfer.plain_to_adv: >-
    Our wide net, which was trained by the earlier recipe, resists the plain net's examples better than the
    paper's does. Examples made with the exact gradient give the paper's number.
  transfer.adv_to_plain: >-
    Our adversarial net's examples fool the plain net more often than the paper's do, whichever width the
    plain net has. The paper's point, that they carry over better in this direction, holds.
  mpdbm.clean_error: >-
    This one seed is one test image beyond the tolerance, and the paper's value is inside its interval. It
    never trained on the 10,000 validation images. The corrected recipe does, and waits for a GPU.
  sign_noise.fgsm_error: >-
    With the exact gradient nearly every image is misclassified, so the paper's conclusion stands: this
    noise is no defence. The textbook figure falls short of that only through rounding, so it follows how
    the net saturates. We do not know why our nets lose more to it than theirs did.
  agreement.softmax_given_maxout_wrong: >-
    It depends strongly on softmax regression's L2 decay, which we fitted to other claims. In
    mnist-sensitivity the paper's value lies between ours and that for a sixth of our decay.
  agreement.rbf_with_softmax: >-
    It depends on how both shallow models were trained, and we fitted each to other claims. In
    mnist-sensitivity the RBF net that is best on validation data meets this number, but misses three
    that ours meets.
  cifar.fgsm_error: >-
    Our net has the authors' clean error, but is so sure of many images that rounding spoils their textbook
    gradient; with the exact one the error is within the tolerance. So is the textbook error of the
    authors' smaller net, and the paper does not say which it used.
  cifar_rubbish.error: >-
    Most noise images get a class, as the paper says, but fewer, under both of the authors' recipes. Each
    is one seed, so we do not know how far this number moves from net to net.
  cifar_rubbish.confidence: >-
    It is of the same one net as the error above, and falls short with it. The smaller recipe gives
    about the same.
  cifar_rubbish.share_of_frogs: >-
    Our net calls most noise a deer or a frog, and like the paper's almost never a vehicle or a horse.
    The shares depend on the net: the smaller recipe gives quite different ones.
  fooling.mean_success: >-
    The paper does not give the size of the step, and its number lies between ours for 0.1 and for 0.25.
    We did not fit the step: at 0.25, airplanes succeed about twice as often as in the paper.
  fooling.truck_success: >-
    It too follows the size of the step, and every draw succeeds at 0.25. It does so at 0.1 under the
    smaller recipe.
  rubbish.sigmoid_error: >-
    Sigmoid outputs lower the error, as the paper says. The seeds are over ten points apart, and one of the
    three gives the paper's number. The paper does not say whether it trained the whole net again, as we do,
    or only its top layer.
  rubbish.sigmoid_confidence: >-
    On every seed, our sigmoid net is about as sure of its mistakes as our softmax net, where the paper's is
    less sure. Stopping after the first stage of training, in mnist-sensitivity, leaves it as it is.

# How to read the findings that go beyond the paper, and those that do not hold.
findings:
  rounding: >-
    On a confident image, float32 rounds the true class's probability to 1. Its term drops out of the
    textbook gradient, which then points the wrong way, so the attack fails on images that are not
    robust at all. The exact gradient has the same signs in exact arithmetic and cannot saturate. The
    gap between the two rows is what rounding costs; that it cost the authors the same is an inference,
    since their code is not public.
  relu: >-
    One step fools the ReLU net on nearly every image, so the paper's point stands. The test asks for more,
    which is an error within three points of maxout's, and our one seed misses that by about a point. The paper
    gives no ReLU net or number, so this verdict is on our recipe.
  pgd: >-
    The net was trained on one sign step, and resists that step. PGD takes forty smaller ones from a
    random start, within the same eps, and the worst-case search breaks nearly every image that PGD
    leaves. Merely clipping FGSM's examples to the pixel range also undoes part of the gain. The net has
    learnt to mislead one attack, and not to be robust. One seed of the five has twice the others' FGSM
    error and a lower PGD error, which makes the intervals wide.
  cifar-rounding: >-
    The same effect as on MNIST, and larger. Here the paper's number is nearer to our exact row than to
    our textbook one, so it gives no sign that rounding cost the authors as much.
  differentiable-regularise-less: >-
    The scaled gradient regularises less than FGSM on every seed, as the paper says. We cannot tell the rotation
    from FGSM: each is ahead on one seed, and their means are a few test images apart.
    The paper gives neither its angle nor its numbers, so this verdict is on our recipe.
  rotated-last-hidden-underfits: >-
    Our three seeds each get at most one training image wrong, and their test error is like the plain net's. The
    paper does not give its angle. A rotation of more than our 10 degrees may well underfit, and was not tried.
  gradient-learns-to-mislead: >-
    The weights' gradient goes through the perturbation here, so the net can lower its loss by changing where
    its own gradient points. It then makes fewer mistakes under FGSM than under no attack, because the step is
    made with the true label and gives that label away. This is no defence, since PGD breaks the net. The test
    was written after we had seen the first seed's errors, and the second seed then passed it too.
  rubbish-training-is-fooled: >-
    Our net gives noise an almost uniform output, and one step towards a class hardly ever gets that class
    past one half. The step is the paper's eps for MNIST, and others from 0.1 to 2 did no better. The paper
    says neither how it trained its net against rubbish nor how often that net was fooled, so this verdict
    is on our recipe, and the authors' may have been weaker.
  fgsm-alone-collapses: >-
    Both nets look well defended under FGSM, the attack that they were trained on, and PGD breaks them on
    almost every image. The history shows that neither resisted PGD at the end of any epoch, so at this eps
    the collapse comes within the first one.
  random-start-defends: >-
    A random start does give a defence against PGD, and our nets have the clean error of Wong's released one.
    Their PGD error runs from under 10% to nearly 40% by seed, and only two of the twenty match his. His is
    one net, measured on all test images, and ours are every seed that was run, on the first 1,000.
  how-often-it-collapses: >-
    A training counts as collapsed by its PGD error on a sample of training images. None of the twenty seeds
    of Wong's recipe did, which still allows a true share of up to about one in six. That test is by PGD
    alone: the worst-case search breaks over half of the images for five of those seeds, and nearly all for
    one. A longer step brings the collapse back.
  n-fgsm-and-pgd-defend: >-
    Neither works on Wong's small net and schedule at this eps. N-FGSM learns to defeat FGSM alone, and did
    so on every seed; its authors' code is for colour images and a far smaller eps. Under PGD training the
    net names one class for every image, from the first epoch to the last. Wong's own PGD training differs
    from this one of Madry's, in that it stops attacking an image once that is misclassified.
  pgd-mixed-defends: >-
    With clean images in the loss, the net learns, and this is the best defence here under PGD and the worst-case search. We
    added it after seeing PGD training fail. Its share of one half is the paper's, and no other was tried.
  worst-case: >-
    Both attacks get the same 200 images here. On the random-start nets the search finds well over twice as
    many errors as PGD does, and how many depends greatly on the seed. PGD understates the error of the
    PGD-trained nets too, by about half.
  training-time: >-
    These are seconds on one core in bfloat16, while another core was busy, and they include the history.
    One step of attack doubles the time of plain training, and forty steps multiply it by about thirty.
  modern-fgsm: >-
    Batch norm and residual connections do not change the paper's main result. Random signs of the same size
    hurt this net more than they hurt the MNIST one, but far less than FGSM does.
  modern-contiguous: >-
    An image that goes wrong nearly always stays wrong further along the same direction, as in the paper's
    Figure 4.
  modern-shuffled: >-
    Another image's perturbation does more harm than random signs, as the paper says. It falls short of
    the factor of two that the test asks for, because random signs already hurt this net.
  modern-transfer: >-
    The examples carry over well to a second net of the same kind. They carry over much less to softmax
    regression, so the paper's account of transfer through a shared linear function fits less well here.
  modern-regularises: >-
    Adversarial training costs this net clean accuracy, where it gains some for the paper's maxout net. Our
    schedule is only five epochs long, and a longer one has not been tried.
  modern-resists: >-
    Adversarial training resists FGSM, and training on noise does not. As on MNIST, PGD takes most of that
    gain back.
  modern-rubbish: >-
    The noise is Gaussian, as in the paper's appendix, so it lies far outside the range of real pixels. The net
    gives nearly every such image a class with a probability above one half.
