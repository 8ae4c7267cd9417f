name: mnist-controls
title: 'Controls: L1 decay, random signs and uniform noise'
section: 5, 6
profile: paper
note: ''
seeds: 3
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  l1:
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
      l1: 0.0025
      l2: 0.0
      early_stopping:
        validation: 10000
        patience: 100
        eps: 0.0
        then: continue
        continue_epochs: 250
        hold_rate: false
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  small-l1:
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
      l1: 2.5e-05
      l2: 0.0
      early_stopping:
        validation: 10000
        patience: 100
        eps: 0.0
        then: continue
        continue_epochs: 250
        hold_rate: false
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  sign-noise:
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
      kind: noise
      eps: 0.25
      distribution: sign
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  uniform-noise:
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
      kind: noise
      eps: 0.25
      distribution: uniform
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
      precision: auto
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
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  training-errors:
    kind: error
    models:
    - maxout
    - l1
    - small-l1
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - none
    split: train
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
figures: {}
claims:
  l1.train_error:
    model: l1
    split: train
    read: error
    fitted: false
  sign_noise.fgsm_error:
    model: sign-noise
    gradient: textbook
    read: error
    fitted: false
  sign_noise.fgsm_confidence:
    model: sign-noise
    gradient: textbook
    read: confidence_on_mistakes
    fitted: false
  uniform_noise.fgsm_error:
    model: uniform-noise
    gradient: textbook
    read: error
    fitted: false
  uniform_noise.fgsm_confidence:
    model: uniform-noise
    gradient: textbook
    read: confidence_on_mistakes
    fitted: false
findings:
  small-l1:
    statement: Smaller L1 decay gives the maxout net nothing.
    section: '5'
    evidence:
      plain:
        measurement: errors
        model: maxout
        attack: none
        read: error
      small L1:
        measurement: errors
        model: small-l1
        attack: none
        read: error
      small L1 under FGSM:
        model: small-l1
        gradient: exact
        read: error
    holds_if:
    - value: small L1
      above: plain
      times: 1.0
      by: -0.12
    - value: small L1 under FGSM
      above: 90.0
      times: 1.0
      by: 0.0
