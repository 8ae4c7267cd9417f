name: mnist-eps-sweep
title: Error and confidence against eps, beside random signs
section: 4, 6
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
      dropout: shared
      differentiable: false
      start: clean
      start_range: 1.0
      clip_start: false
      steps: 1
      projection: eps
      clip: false
      mode: eval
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
  sweep:
    kind: error
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - fgsm
    - random-signs
    eps:
    - 0.0
    - 0.025
    - 0.05
    - 0.075
    - 0.1
    - 0.15
    - 0.2
    - 0.25
    - 0.3
    - 0.35
    - 0.4
    - 0.5
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
figures:
  sweep:
    kind: curves
    rows:
    - measurement: sweep
    x: eps
    y:
    - error
    - confidence
    logarithmic: false
samples:
  kind: samples
  eps:
  - 0.0
  - 0.025
  - 0.05
  - 0.075
  - 0.1
  - 0.15
  - 0.2
  - 0.25
  - 0.3
  - 0.35
  - 0.4
  - 0.5
claims: {}
findings: {}
