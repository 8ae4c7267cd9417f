name: mnist-ensemble
title: An ensemble of twelve maxout nets
section: '9'
profile: quick
note: 'Quick profile: 96 units and 8 epochs.'
seeds: 1
first_seed: 0
eps: 0.25
models:
  ensemble:
    data:
      name: mnist
      augment: false
    network:
      kind: layered
      convolutions: []
      layers: 2
      units: 96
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
      epochs: 8
      batch: 100
      rate: 0.2
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 0.0
      momentum: 0.5
      final_momentum: 0.7
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 12
    average: probabilities
    seed_offset: 0
  mean-logits:
    data:
      name: mnist
      augment: false
    network:
      kind: layered
      convolutions: []
      layers: 2
      units: 96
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
      epochs: 8
      batch: 100
      rate: 0.2
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 0.0
      momentum: 0.5
      final_momentum: 0.7
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 12
    average: logits
    seed_offset: 0
  member:
    data:
      name: mnist
      augment: false
    network:
      kind: layered
      convolutions: []
      layers: 2
      units: 96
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
      epochs: 8
      batch: 100
      rate: 0.2
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 0.0
      momentum: 0.5
      final_momentum: 0.7
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
    seed_stride: 12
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
  through-one-member:
    kind: transfer
    models:
    - ensemble
    - mean-logits
    clip: false
    sources:
    - member
figures: {}
claims:
  ensemble.fgsm_error:
    model: ensemble
    attack: fgsm
    gradient: textbook
    read: error
    fitted: false
  ensemble.member_fgsm_error:
    model: ensemble
    source: member
    gradient: textbook
    read: error
    fitted: false
findings:
  mean-logits:
    statement: The ensemble claims, when the logits are averaged.
    section: '9'
    evidence:
      against all:
        model: mean-logits
        attack: fgsm
        gradient: textbook
        read: error
        paper: 91.1
      against one:
        model: mean-logits
        source: member
        gradient: textbook
        read: error
        paper: 87.9
    holds_if: []
