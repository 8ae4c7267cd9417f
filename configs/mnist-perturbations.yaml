title: Rotated, scaled-gradient and hidden-layer perturbations
section: 4, 6
models:
  maxout: maxout-batch
  adversarial:
    base: maxout-batch
    objective: {kind: adversarial, eps: 0.25}
  rotation:
    base: maxout-batch
    # The angle is not stated, only that it is small. At 10 degrees a digit moves a quarter as far
    # as under FGSM.
    objective: {kind: adversarial, direction: rotation, eps: 10}
  scaled-gradient:
    base: maxout-batch
    objective: {kind: adversarial, direction: scaled, eps: 0.25}  # as long a step as FGSM's
  first-hidden:
    base: maxout-batch
    objective: {kind: adversarial, layer: 1, eps: 0.25}  # not stated; as on the input
  last-hidden:
    base: maxout-batch
    objective: {kind: adversarial, layer: 2, eps: 0.25}
measurements:
  errors:
    kind: error
  training-errors:
    kind: error
    attacks: none
    split: train
  rotations:
    kind: error
    models: maxout
    attacks: rotation
    eps: [0, 2, 5, 10, 15, 20, 30]
figures:
  rotations:
    kind: curves
    rows: {measurement: rotations}
    x: eps
    x_label: angle (degrees)
    y: error
findings:
  rotation-fools:
    section: 4
    statement: Rotating an image slightly towards the gradient also fools the net.
    evidence:
      5 degrees: {attack: rotation, eps: 5}
      10 degrees: {attack: rotation, eps: 10}
      15 degrees: {attack: rotation, eps: 15}
    holds_if:
      - {value: 15 degrees, above: 50}
  others-regularise-less:
    section: 6
    statement: Differentiable and hidden-layer perturbations regularise less than FGSM does.
    evidence:
      plain: {measurement: errors, model: maxout, attack: none}
      FGSM: {measurement: errors, model: adversarial, attack: none}
      rotation: {measurement: errors, model: rotation, attack: none}
      scaled gradient: {measurement: errors, model: scaled-gradient, attack: none}
      first hidden layer: {measurement: errors, model: first-hidden, attack: none}
    holds_if:
      - {value: rotation, above: FGSM}
      - {value: scaled gradient, above: FGSM}
      - {value: first hidden layer, above: FGSM}
  last-hidden-underfits:
    section: 6
    statement: Perturbing the last hidden layer makes the net underfit.
    evidence:
      plain training error: {split: train, model: maxout}
      its training error: {split: train, model: last-hidden}
      its test error: {measurement: errors, model: last-hidden, attack: none}
    holds_if:
      - {value: its training error, above: plain training error, by: 0.12}
quick:
  note: "Quick profile: 96 units and 8 epochs."
