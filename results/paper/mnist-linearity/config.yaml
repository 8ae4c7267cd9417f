name: mnist-linearity
title: Evidence for the linear explanation; Figure 4
section: 3, 4, 8, 10
profile: paper
note: ''
seeds: 5
first_seed: 0
eps: 0.25
models:
  softmax:
    data:
      name: mnist
      augment: false
    network:
      kind: linear
    objective:
      kind: plain
    training:
      epochs: 30
      batch: 100
      rate: 0.1
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 0.0
      momentum: 0.9
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.006
      precision: float32
    members: 1
    average: probabilities
    seed_offset: 0
  maxout:
    data:
      name: mnist
      augment: false
    network:
      kind: layered
      convolutions: []
      layers: 2
      units: 240
      activation: maxout
      pieces: 5
      output: softmax
      max_norm: 1.9365
      output_max_norm: 1.9365
      keep_input: 0.8
      keep_hidden: 0.5
      initial_range: 0.005
    objective:
      kind: plain
    training:
      epochs: 1000
      batch: 100
      rate: 0.1
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.000004
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum: 0.7
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      early_stopping:
        validation: 10000
        patience: 100
        eps: 0.0
        then: continue
        continue_epochs: 250
        hold_rate: false
      precision: float32
    members: 1
    average: probabilities
    seed_offset: 0
  relu:
    data:
      name: mnist
      augment: false
    network:
      kind: layered
      convolutions: []
      layers: 2
      units: 1200
      activation: relu
      pieces: 5
      output: softmax
      max_norm: 1.9365
      output_max_norm: 1.9365
      keep_input: 0.8
      keep_hidden: 0.5
      initial_range: 0.005
    objective:
      kind: plain
    training:
      epochs: 1000
      batch: 100
      rate: 0.1
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.000004
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum: 0.7
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      early_stopping:
        validation: 10000
        patience: 100
        eps: 0.0
        then: continue
        continue_epochs: 250
        hold_rate: false
      precision: float32
    members: 1
    average: probabilities
    seed_offset: 0
measurements:
  dimension:
    kind: dimension
    models:
    - softmax
    dimensions:
    - 1
    - 3
    - 10
    - 30
    - 100
    - 300
    - 784
  errors:
    kind: error
    models:
    - maxout
    - relu
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - none
    - fgsm
    - fgsm-shuffled
    - random-signs
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  contiguity:
    kind: contiguity
    models:
    - maxout
    clip: false
    eps:
    - 0.025
    - 0.05
    - 0.075
    - 0.1
    - 0.15
    - 0.2
    - 0.25
    - 0.35
    - 0.5
    - 0.75
    - 1.0
    - 2.0
    - 5.0
    - 10.0
figures:
  dimension:
    kind: curves
    rows:
    - measurement: dimension
    x: dimension
    y:
    - shift
    x_label: inputs perturbed
    logarithmic: true
  figure-4:
    kind: trace
    models:
    - maxout
    label: 4
    eps:
    - 10.0
    clip: false
claims: {}
findings:
  grows-with-dimension:
    statement: A perturbation along a unit's weights moves it in proportion to the
      dimension.
    section: '3'
    evidence:
      30 inputs:
        attack: weight-signs
        dimension: 30
        read: shift
      300 inputs:
        attack: weight-signs
        dimension: 300
        read: shift
      30 random signs:
        attack: random-signs
        dimension: 30
        read: shift
      300 random signs:
        attack: random-signs
        dimension: 300
        read: shift
    holds_if:
    - value: 300 inputs
      above: 30 inputs
      times: 9.0
      by: 0.0
    - value: 300 inputs
      above: 300 random signs
      times: 5.0
      by: 0.0
  relu:
    statement: ReLU nets are as easy to fool as maxout nets.
    section: '4'
    evidence:
      maxout:
        model: maxout
        attack: fgsm
        gradient: exact
        read: error
      ReLU:
        model: relu
        attack: fgsm
        gradient: exact
        read: error
    holds_if:
    - value: ReLU
      above: maxout
      times: 1.0
      by: -3.0
  contiguous:
    statement: Adversarial regions are contiguous in eps.
    section: '8'
    evidence:
      stay wrong up to eps 10:
        measurement: contiguity
        gradient: exact
        read: stay_wrong
    holds_if:
    - value: stay wrong up to eps 10
      above: 90.0
      times: 1.0
      by: 0.0
  shuffled:
    statement: One image's perturbation fools the net on other images.
    section: '10'
    evidence:
      another image's:
        model: maxout
        attack: fgsm-shuffled
        gradient: exact
        read: error
      random signs:
        model: maxout
        attack: random-signs
        read: error
    holds_if:
    - value: another image's
      above: random signs
      times: 2.0
      by: 0.0
