title: Error and confidence against eps, beside random signs
section: 4, 6
models:
  softmax: softmax
  maxout: maxout
  adversarial: maxout-adversarial
measurements:
  sweep:
    kind: error
    attacks: [fgsm, random-signs]
    eps: &sizes [0, 0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.5]
figures:
  sweep:
    kind: curves
    rows: {measurement: sweep}
    x: eps
    y: [error, confidence]
samples:
  eps: *sizes
quick:
  note: "Quick profile: 20 epochs for the maxout nets, and 3 for softmax regression."
