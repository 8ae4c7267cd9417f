title: Evidence for the linear explanation; Figure 4
section: 3, 4, 8, 10
models:
  softmax: softmax
  maxout: maxout
  relu:
    base: maxout
    network: {activation: relu, units: 1200}  # not stated; a unit for each of maxout's pieces
    quick:
      training: {epochs: 5}
measurements:
  dimension:
    kind: dimension
    models: softmax
    dimensions: [1, 3, 10, 30, 100, 300, 784]
  errors:
    kind: error
    models: [maxout, relu]
    attacks: [none, fgsm, fgsm-shuffled, random-signs]
  contiguity:
    kind: contiguity
    models: maxout
    eps: [0.025, 0.05, 0.075, 0.1, 0.15, 0.2, 0.25, 0.35, 0.5, 0.75, 1, 2, 5, 10]
figures:
  dimension:
    kind: curves
    rows: {measurement: dimension}
    x: dimension
    x_label: inputs perturbed
    y: shift
    logarithmic: true
  figure-4: {kind: trace, models: maxout, label: 4, eps: 10}
findings:
  grows-with-dimension:
    section: 3
    statement: A perturbation along a unit's weights moves it in proportion to the dimension.
    evidence:
      30 inputs: {attack: weight-signs, dimension: 30, read: shift}
      300 inputs: {attack: weight-signs, dimension: 300, read: shift}
      30 random signs: {attack: random-signs, dimension: 30, read: shift}
      300 random signs: {attack: random-signs, dimension: 300, read: shift}
    holds_if:
      - {value: 300 inputs, above: 30 inputs, times: 9}
      - {value: 300 inputs, above: 300 random signs, times: 5}
  relu:
    section: 4
    statement: ReLU nets are as easy to fool as maxout nets.
    evidence:
      maxout: {model: maxout, attack: fgsm, gradient: exact}
      ReLU: {model: relu, attack: fgsm, gradient: exact}
    holds_if:
      - {value: ReLU, above: maxout, by: -3}  # the tolerance on maxout's error
  contiguous:
    section: 8
    statement: Adversarial regions are contiguous in eps.
    evidence:
      stay wrong up to eps 10: {measurement: contiguity, gradient: exact, read: stay_wrong}
    holds_if:
      - {value: stay wrong up to eps 10, above: 90}
  shuffled:
    section: 10
    statement: One image's perturbation fools the net on other images.
    evidence:
      another image's: {model: maxout, attack: fgsm-shuffled, gradient: exact}
      random signs: {model: maxout, attack: random-signs}
    holds_if:
      - {value: another image's, above: random signs, times: 2}
quick:
  note: "Quick profile: 20 epochs for maxout, 5 for the ReLU net and 3 for softmax regression."
