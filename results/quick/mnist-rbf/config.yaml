name: mnist-rbf
title: The shallow RBF net
section: '7'
profile: quick
note: 'Quick profile: 3 epochs.'
seeds: 1
first_seed: 0
eps: 0.25
models:
  rbf:
    data:
      name: mnist
      augment: false
    network:
      kind: rbf
      initial_precision: 0.08
    objective:
      kind: plain
    training:
      epochs: 3
      batch: 100
      rate: 0.3
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 0.0
      momentum: 0.9
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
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
figures: {}
claims:
  rbf.fgsm_error:
    attack: fgsm
    gradient: textbook
    read: error
    fitted: true
  rbf.fgsm_confidence:
    attack: fgsm
    gradient: textbook
    read: confidence_on_mistakes
    fitted: true
  rbf.clean_confidence:
    attack: none
    read: confidence
    fitted: true
findings: {}
