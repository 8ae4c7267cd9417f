name: mnist-softmax
title: FGSM on softmax regression
section: '4'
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
  softmax.fgsm_error:
    attack: fgsm
    gradient: textbook
    read: error
    fitted: true
  softmax.fgsm_confidence:
    attack: fgsm
    gradient: textbook
    read: confidence_on_mistakes
    fitted: true
findings: {}
