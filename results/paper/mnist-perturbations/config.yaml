name: mnist-perturbations
title: Rotated, scaled-gradient and hidden-layer perturbations
section: 4, 6
profile: paper
note: ''
seeds: 1
eps: 0.25
models:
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  adversarial:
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
      kind: adversarial
      eps: 0.25
      alpha: 0.5
      direction: sign
      layer: 0
      gradient: exact
      dropout: false
    training:
      epochs: 1000
      batch: 100
      rate: 0.1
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  rotation:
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
      kind: adversarial
      eps: 10.0
      alpha: 0.5
      direction: rotation
      layer: 0
      gradient: exact
      dropout: false
    training:
      epochs: 1000
      batch: 100
      rate: 0.1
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  scaled-gradient:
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
      kind: adversarial
      eps: 0.25
      alpha: 0.5
      direction: scaled
      layer: 0
      gradient: exact
      dropout: false
    training:
      epochs: 1000
      batch: 100
      rate: 0.1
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  first-hidden:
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
      kind: adversarial
      eps: 0.25
      alpha: 0.5
      direction: sign
      layer: 1
      gradient: exact
      dropout: false
    training:
      epochs: 1000
      batch: 100
      rate: 0.1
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  last-hidden:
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
      kind: adversarial
      eps: 0.25
      alpha: 0.5
      direction: sign
      layer: 2
      gradient: exact
      dropout: false
    training:
      epochs: 1000
      batch: 100
      rate: 0.1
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
measurements:
  errors:
    kind: error
    attacks:
    - none
    - fgsm
    split: test
    steps: 40
  training-errors:
    kind: error
    attacks:
    - none
    split: train
    steps: 40
  rotations:
    kind: error
    models:
    - maxout
    attacks:
    - rotation
    eps:
    - 0.0
    - 2.0
    - 5.0
    - 10.0
    - 15.0
    - 20.0
    - 30.0
    split: test
    steps: 40
figures:
  rotations:
    kind: curves
    rows:
    - measurement: rotations
    x: eps
    y:
    - error
    x_label: angle (degrees)
    logarithmic: false
claims: {}
findings:
  rotation-fools:
    statement: Rotating an image slightly towards the gradient also fools the net.
    section: '4'
    evidence:
      5 degrees:
        attack: rotation
        eps: 5.0
        read: error
      10 degrees:
        attack: rotation
        eps: 10.0
        read: error
      15 degrees:
        attack: rotation
        eps: 15.0
        read: error
    holds_if:
    - value: 15 degrees
      above: 50.0
      times: 1.0
      by: 0.0
  others-regularise-less:
    statement: Differentiable and hidden-layer perturbations regularise less than
      FGSM does.
    section: '6'
    evidence:
      plain:
        measurement: errors
        model: maxout
        attack: none
        read: error
      FGSM:
        measurement: errors
        model: adversarial
        attack: none
        read: error
      rotation:
        measurement: errors
        model: rotation
        attack: none
        read: error
      scaled gradient:
        measurement: errors
        model: scaled-gradient
        attack: none
        read: error
      first hidden layer:
        measurement: errors
        model: first-hidden
        attack: none
        read: error
    holds_if:
    - value: rotation
      above: FGSM
      times: 1.0
      by: 0.0
    - value: scaled gradient
      above: FGSM
      times: 1.0
      by: 0.0
    - value: first hidden layer
      above: FGSM
      times: 1.0
      by: 0.0
  last-hidden-underfits:
    statement: Perturbing the last hidden layer makes the net underfit.
    section: '6'
    evidence:
      plain training error:
        model: maxout
        split: train
        read: error
      its training error:
        model: last-hidden
        split: train
        read: error
      its test error:
        measurement: errors
        model: last-hidden
        attack: none
        read: error
    holds_if:
    - value: its training error
      above: plain training error
      times: 1.0
      by: 0.12
