# The captions of the project's own figures, by experiment and figure. `shows` says what is drawn,
# and is also the alt text; `notice` says what to look for. Neither may state a measured number or a
# verdict, since they also stand under users' runs. The captions of photos are written from the rows.
mnist-linearity:
  dimension:
    title: A perturbation's effect grows with the number of inputs
    shows: >-
      How far a unit of softmax regression moves when more and more of its inputs each change by eps,
      either along the signs of its weights or with random signs. Both axes are logarithmic.
    notice: >-
      Compare the slopes. Changes that follow the weights add up in proportion to the number of
      inputs, while random ones partly cancel, and grow only with its square root.
  figure-4:
    title: The paper's Figure 4, along one adversarial direction
    shows: >-
      The maxout net's ten logits for one image of a 4, as the image moves along its FGSM direction
      from eps -10 to 10, and the inputs along that line. Inputs that the net gets right are boxed.
    notice: >-
      Look at how straight the lines are, and at how short a stretch has the true class on top.
      Straight lines mean that the net is ever more confident as the image gets less like a digit.
mnist-logistic:
  figure-2:
    title: The paper's Figure 2, FGSM on logistic regression
    shows: >-
      The weights of a model that tells 3 from 7 (a), their signs (b), test digits (c), and the same
      digits after FGSM (d).
    notice: >-
      For a linear model the signs in (b) are the whole attack: they are added to one class and
      subtracted from the other. Check that you can still read every digit in (d).
mnist-eps-sweep:
  sweep:
    title: Error and confidence on MNIST as eps grows
    shows: >-
      The error and the confidence of softmax regression, the maxout net and the adversarially trained
      maxout net, under FGSM with each gradient and under random signs of the same size.
    notice: >-
      The gap between FGSM and random signs is what the gradient's direction is worth. The gap between
      the textbook and exact curves is what rounding hides. The adversarial net was trained at eps
      0.25, so compare its error there with its error at smaller and larger steps.
mnist-perturbations:
  rotations:
    title: Rotating an image towards its gradient
    shows: >-
      The maxout net's error on MNIST when each image, taken as a vector of pixels, is turned by a
      small angle towards its gradient. The digit itself does not turn on the page.
    notice: >-
      Read off the angle at which half of the digits go wrong. The sign step is only one of several
      ways to follow the gradient.
mnist-transfer:
  matrix:
    title: Examples made on one model and tested on another
    shows: >-
      The error on MNIST of each model (rows) on FGSM examples that were made on each model (columns).
      The nets named first-half and second-half were trained on different halves of the data.
    notice: >-
      On the diagonal a model is attacked with its own gradient. A dark cell anywhere else means that
      examples carry over to a model that the attacker never saw.
mnist-adv-training:
  figure-3:
    title: The paper's Figure 3, filters with and without adversarial training
    shows: >-
      First-layer weights of the plain 240-unit maxout net (left) and the adversarially trained one
      (right), drawn as images. Each row is one unit, with its five linear pieces.
    notice: >-
      The paper says that adversarial training makes filters more local. Look for weights that gather
      in one stroke and leave the rest of the square flat grey.
mnist-adv-training-wide:
  filters:
    title: The filters of the 1,600-unit nets
    shows: >-
      First-layer weights of the plain wide net (left) and the adversarially trained one (right),
      drawn as images. Each row is one unit, with its five linear pieces.
    notice: >-
      Compare how much of each square is flat grey. The finding on the wide net's filters puts a
      number on this.
mnist-rubbish:
  classes:
    title: Which digits the MNIST net sees in noise
    shows: >-
      Of the Gaussian noise images that the maxout net gives a class, the share that goes to each
      digit.
    notice: >-
      A net with no preference would give each digit a tenth. The paper's net favoured the 5, and
      never named the 8.
mnist-defences:
  errors:
    title: Training methods under weak and strong attacks
    shows: >-
      The error on MNIST of a small convolutional net after each method of training: on clean images,
      under FGSM, under PGD and under the worst-case search. Nets that collapsed have their own group.
    notice: >-
      A defence is only as good as its tallest bar. A short FGSM bar beside a tall PGD bar marks a net
      that misleads one attack and is not robust.
  collapse:
    title: Watching FGSM training for a collapse
    shows: >-
      The error under FGSM and under PGD after each epoch, for nets that are trained from a random
      start with too long a step, of 1.5 eps. Each seed has its own pair of curves.
    notice: >-
      Look for an epoch at which a seed's two curves part, with PGD's error rising as FGSM's falls.
      That is a collapse, which is also called catastrophic overfitting.
  random-starts:
    title: Every seed of Wong's recipe as it trains
    shows: >-
      The error under FGSM and under PGD after each epoch, for nets that are trained from a random
      start with Wong's own step, of 1.25 eps. Each seed has its own pair of curves.
    notice: >-
      A seed that collapsed would have a PGD curve that climbs back to the top. Also see how far the
      seeds differ at the end, since one net says little about a method.
fashion-modern-net:
  sweep:
    title: A residual net on Fashion-MNIST as eps grows
    shows: >-
      The error and the confidence of a residual net under FGSM, and under random signs of the same
      size.
    notice: >-
      Compare the gap between the two curves with that of the paper's maxout net, which is an older
      design on easier data.
  trace:
    title: The paper's Figure 4, for a residual net
    shows: >-
      The residual net's logits for one Fashion-MNIST image, as the image moves along its FGSM
      direction, and the inputs along that line. Inputs that the net gets right are boxed.
    notice: >-
      The linear explanation predicts nearly straight lines. See how far from eps 0 they stay
      straight in this deeper net.
cifar10-maxout:
  sweep:
    title: Error and confidence on CIFAR-10 as eps grows
    shows: >-
      The error and the confidence of the convolutional maxout net under FGSM with each gradient, and
      under random signs of the same size. Eps is measured on whitened images.
    notice: >-
      The paper's number is for eps 0.1. The gap between the textbook and exact curves is the error
      that rounding hides.
  examples:
    title: CIFAR-10 images before and after FGSM
    shows: >-
      Test images and their FGSM examples with the class that the net gives them, in pixels and in the
      whitened form that the net sees.
    notice: The step is taken in whitened space, so see how large it looks once it is back in pixels.
cifar10-rubbish:
  classes:
    title: Which classes the CIFAR-10 net sees in noise
    shows: >-
      Of the Gaussian noise images that the convolutional maxout net gives a class, the share that
      goes to each class.
    notice: >-
      The paper's net favoured the frog, and never named a vehicle or a horse. The bar named absent
      adds up those five classes.
  figure-5:
    title: The paper's Figure 5, fooling images for the class airplane
    shows: >-
      A hundred Gaussian noise images after one sign step towards airplane. Those that the net then
      calls an airplane, with a probability of at least one half, are boxed.
    notice: >-
      Try to tell the boxed images from the others by eye. Airplane was the hardest class to reach in
      the paper.
