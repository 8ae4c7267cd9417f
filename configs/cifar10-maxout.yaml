title: FGSM on the convolutional maxout net
section: 4
eps: 0.1  # in whitened space
models:
  maxout: cifar10-large  # the paper does not say which; this is the authors' best
measurements:
  errors:
    kind: error
  whitening:
    kind: whitening
    limit: 1000
  rounding:
    kind: rounding
    limit: 1000
  sweep:
    kind: error
    attacks: [fgsm, random-signs]
    eps: [0, 0.01, 0.02, 0.05, 0.1, 0.2]
    limit: 2000
figures:
  sweep:
    kind: curves
    rows: {measurement: sweep}
    x: eps
    x_label: eps, in whitened space
    y: [error, confidence]
  examples: {kind: examples}
claims:
  cifar.whitened_std: {measurement: whitening, split: train, read: std}
  cifar.fgsm_error: {measurement: errors, gradient: textbook}
  cifar.fgsm_confidence: {measurement: errors, gradient: textbook, read: confidence_on_mistakes}
findings:
  cifar-rounding:
    statement: Float32 rounding lowers the FGSM error on CIFAR-10 too.
    evidence:
      textbook: {measurement: errors, gradient: textbook, paper: 87.15}
      exact: {measurement: errors, gradient: exact}
      images at probability 1: {measurement: rounding, gradient: textbook, read: saturated}
    holds_if:
      - {value: exact, above: textbook, by: 3}  # the tolerance on the claim
quick:
  note: "Quick profile: a sixth of the channels, 2 epochs, little dropout, and no crops or flips."
  measurements:
    rounding: {limit: 200}
    sweep: {limit: 1000}
