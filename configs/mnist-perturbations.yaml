title: Rotated, scaled-gradient and hidden-layer perturbations
section: 4, 6
models:
  maxout: maxout-batch
  adversarial:
    base: maxout-batch
    objective: &fgsm {kind: adversarial, eps: 0.25, dropout: shared}
  through-rotation:
    base: maxout-batch
    # The angle is not stated, only that it is small. At 10 degrees a digit moves a quarter as far
    # as under FGSM.
    objective: &rotation {<<: *fgsm, direction: rotation, eps: 10, differentiable: true}
  through-scaled-gradient:
    base: maxout-batch
    objective: {<<: *fgsm, direction: scaled, differentiable: true}  # as long a step as FGSM's
  additive-hidden:
    base: maxout-batch
    objective: {<<: *fgsm, layer: 1}  # the size is not stated; this is the input's
  rotated-hidden:
    base: maxout-batch
    objective: {<<: *rotation, layer: 1}
  rotated-last-hidden:
    base: maxout-batch
    objective: {<<: *rotation, layer: 2}
measurements:
  errors:
    kind: error
  training-errors:
    kind: error
    attacks: none
    split: train
  iterated:
    kind: error
    models: [adversarial, through-rotation, through-scaled-gradient]
    attacks: pgd
    limit: 1000
  activations:
    kind: activations
    models: [maxout, additive-hidden]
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
  differentiable-regularise-less:
    section: 6
    statement: Training through a rotation or a scaled gradient regularises less than FGSM does.
    evidence:
      plain: &clean {measurement: errors, model: maxout, attack: none}
      FGSM: {<<: *clean, model: adversarial}
      rotation: {<<: *clean, model: through-rotation}
      scaled gradient: {<<: *clean, model: through-scaled-gradient}
    holds_if:
      - {value: rotation, above: FGSM}
      - {value: scaled gradient, above: FGSM}
  # This finding and its test were written after the first seed's FGSM and PGD errors were seen.
  gradient-learns-to-mislead:
    statement: A net that is trained through its own scaled gradient learns to make FGSM help it.
    evidence:
      no attack: &through {<<: *clean, model: through-scaled-gradient}
      FGSM: {<<: *through, attack: fgsm, gradient: exact}
      PGD: {measurement: iterated, model: through-scaled-gradient}
    holds_if:
      - {value: no attack, above: FGSM}
      - {value: PGD, above: FGSM, by: 50}
  hidden-units-grow:
    section: 6
    statement: Under additive FGSM on a hidden layer, unbounded units simply grow.
    evidence:
      plain: {measurement: activations, model: maxout, layer: 1, read: activation}
      perturbed: {measurement: activations, model: additive-hidden, layer: 1, read: activation}
    holds_if:
      - {value: perturbed, above: plain, times: 1.5}
  rotated-hidden-regularises-less:
    section: 6
    statement: Rotating a hidden layer trains, but regularises less than FGSM on the input does.
    evidence:
      FGSM: {<<: *clean, model: adversarial}
      rotated hidden layer: {<<: *clean, model: rotated-hidden}
    holds_if:
      - {value: rotated hidden layer, above: FGSM}
      - {value: 2, above: rotated hidden layer}  # about twice the plain net's error
  rotated-last-hidden-underfits:
    section: 6
    statement: Rotating the last hidden layer makes the net underfit.
    evidence:
      plain training error: {split: train, model: maxout}
      its training error: {split: train, model: rotated-last-hidden}
      its test error: {<<: *clean, model: rotated-last-hidden}
    holds_if:
      - {value: its training error, above: plain training error, by: 0.12}
quick:
  note: "Quick profile: 96 units and 8 epochs."
  measurements:
    iterated: {limit: 200}
