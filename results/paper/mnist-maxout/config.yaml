name: mnist-maxout
title: FGSM on the 240-unit maxout net
section: 4, 6
profile: paper
note: ''
seeds: 5
first_seed: 0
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
  errors:
    kind: error
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - none
    - fgsm
    - fgsm-clipped
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  rounding:
    kind: rounding
    clip: false
figures: {}
claims:
  maxout.clean_error:
    attack: none
    read: error
    fitted: false
  maxout.fgsm_error:
    attack: fgsm
    gradient: textbook
    read: error
    fitted: false
  maxout.fgsm_confidence:
    attack: fgsm
    gradient: textbook
    read: confidence_on_mistakes
    fitted: false
findings:
  rounding:
    statement: Float32 rounding in the textbook gradient hides most of the remaining
      errors.
    evidence:
      textbook:
        attack: fgsm
        gradient: textbook
        read: error
        paper: 89.4
      textbook in float64:
        measurement: rounding
        gradient: textbook-float64
        read: error
      exact:
        attack: fgsm
        gradient: exact
        read: error
      images at probability 1:
        measurement: rounding
        gradient: textbook
        read: saturated
      wrong signs:
        measurement: rounding
        gradient: textbook
        read: wrong_signs
    holds_if:
    - value: exact
      above: textbook
      times: 1.0
      by: 5.0
    - value: exact
      above: 99.0
      times: 1.0
      by: 0.0
