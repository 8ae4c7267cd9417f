"""The report's fixed explanations. None of them states a number that we measured."""

PAPER = "Explaining and Harnessing Adversarial Examples"
PAPER_ADDRESS = "https://arxiv.org/abs/1412.6572"

FGSM = (
    "An adversarial example is an input that has been changed slightly, on purpose, so "
    "that a model "
    "gets it wrong. The fast gradient sign method (FGSM) makes one in a single step. It "
    "moves every "
    "pixel up or down by a small amount, eps, whichever way raises the model's loss:"
)
SYMBOLS = (
    "Here x is the image, y is its true class, and J is the loss of a model with "
    "weights theta. The "
    "gradient is taken with respect to the image, and only its signs are kept."
)
HEADLINE_TERMS = (
    "A number is reproduced if our mean lies within a tolerance that we fixed beforehand. It is "
    "fitted if we chose a setting that the paper leaves open by looking at that number, "
    "which makes "
    "agreement weaker evidence."
)
KEY_TO_CLAIMS = (
    "Values are percentages. The tolerance is ours, was fixed beforehand, and allows for "
    "the paper's "
    "single runs. A claim is reproduced when our mean lies within it, borderline when our 95% "
    "interval crosses its limit, and fitted when a setting was chosen by looking at that number."
)
OVERVIEW = (
    "Each line sets our result against the paper's value, which is the centre of the shaded band. "
    "The band is our tolerance, the small dots are single seeds, and the bar is the 95% interval. "
    "The large mark is our mean: a filled circle is reproduced, an open circle is reproduced but "
    "fitted, a cross differs, and a diamond has no verdict. A mark at the edge lies four or more "
    "tolerances away. Choose a line to see its numbers."
)
SLIDER = (
    "Test digits under FGSM with the exact gradient, not clipped. Under each digit are the class "
    "that the net gives it and its confidence; \N{CHECK MARK} is right and \N{MULTIPLICATION X} is "
    "wrong."
)

CONFIDENCE = (
    "The error is the percentage of inputs that a model gets wrong. Its confidence is the mean "
    "probability that it gives to the class that it predicts, over all inputs or over "
    "its mistakes. "
    "Values are percentages unless they say otherwise."
)
CLIPPING = (
    "A clipped example is cut back to the range of valid pixel values after the attack, and an "
    "unclipped one may leave that range."
)
INTERVAL = (
    "With one seed, the 95% interval covers only the sampling of test inputs, and not the luck of "
    "training. With several, it is Student's t interval over the seeds, and is never narrower than "
    "that sampling interval."
)
GRADIENTS = (
    "The textbook gradient is that of the usual cross-entropy loss in float32. When a net is very "
    "sure of an input, the true class's probability rounds to 1, its term drops out, and this "
    "gradient points the wrong way. The exact gradient would have the same signs if nothing were "
    "rounded, and is computed in a form that keeps that term."
)

# These explain the scorecard, in this order.
SCORECARD_TERMS = {
    "Error and confidence": CONFIDENCE,
    "Eps and clipping": (
        "MNIST's pixels run from 0 to 1, so the paper's eps of 0.25 is a quarter of their range. "
        f"{CLIPPING} The paper's examples are not clipped."
    ),
    "Tolerance": (
        "The tolerance is ours, and is no error bar of the authors'. It was fixed before any of "
        "these results existed, and allows for the paper's numbers coming from single "
        "runs. A claim "
        "is reproduced when our mean lies within the tolerance of the paper's value, and otherwise "
        "it differs."
    ),
    "Seeds and intervals": f"Each seed is one training from other random numbers. {INTERVAL}",
    "Borderline": (
        "A verdict is borderline when the 95% interval crosses a limit of the tolerance, so that "
        "other seeds or test images could have given the other verdict."
    ),
    "Fitted": (
        "The paper leaves some settings open. A claim is fitted when we chose such a setting after "
        "seeing its effect on that claim's number."
    ),
    "Two gradients": (
        f"{GRADIENTS} Claims are judged on the textbook gradient, which the authors probably used, "
        "and the exact gradient's number stands beside them."
    ),
    "Findings": (
        "A finding is a statement that has no number in the paper. It holds if it passes the test "
        "that is printed with its evidence. One with no test is there for comparison. A verdict is "
        "a close call if leaving out one of its seeds would reverse it."
    ),
    "Conclusions": (
        "A conclusion holds if all of its findings and its own tests do, and holds in part if only "
        "some do. Those tests ask only whether the effect is there, and unlike the tolerances they "
        "were written after the results were known. So a conclusion can hold while some of its "
        "numbers differ from the paper's."
    ),
}
EARLIER_RECIPE = (
    "A number that is marked so was measured at the commit named, with a recipe that has been "
    "corrected since. It stands until the corrected recipe has been run."
)

ATTACKS = {
    "none": "The inputs are left as they are.",
    "fgsm": "One step of size eps is taken along the signs of the gradient.",
    "fgsm-predicted": "FGSM uses the class that the model predicts in place of the true one.",
    "fgsm-clipped": "FGSM's examples are clipped to the range of the data.",
    "fgsm-shuffled": "Each input gets the FGSM perturbation of another input.",
    "pgd": (
        "Projected gradient descent takes many small sign steps from a random start, and stays "
        "within eps of the input."
    ),
    "worst-case": (
        "Several searches are tried on each input, which counts as an error if any of "
        "them succeeds."
    ),
    "random-signs": "Each value moves by eps in a random direction, as a control.",
    "rotation": "The vector of pixels is turned towards the gradient by eps degrees.",
    "rubbish": "The inputs are Gaussian noise, and any class above one half counts as an error.",
    "fooling": "One sign step is taken from Gaussian noise towards a chosen class.",
}
MEASUREMENTS = {
    "error": "The error and the confidence under each attack.",
    "transfer": "The error of each model on FGSM examples that were made on a source model.",
    "agreement": "How often a model names the same class as a reference model, on FGSM examples.",
    "contiguity": "The share of inputs that stay wrong as eps grows, once they have gone wrong.",
    "rounding": "How rounding changes the gradient's signs, and with them the error under FGSM.",
    "whitening": "The size of the whitened images, and of an FGSM step when it is seen in pixels.",
    "rubbish": "How often the model gives a confident class to Gaussian noise.",
    "fooling": "How often one sign step from noise reaches a chosen class.",
    "dimension": "How far a unit moves as more of its inputs are perturbed.",
    "locality": "The share of a filter's squared weights that lies in its best small window.",
    "activations": "The size of the activations in each hidden layer.",
    "history": "The loss and the errors after each epoch of training.",
    "photo": "A pretrained model's class for one photo, before and after the attack.",
}
