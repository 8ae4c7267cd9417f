name: mnist-mpdbm
title: The multi-prediction deep Boltzmann machine
section: '9'
profile: paper
note: ''
seeds: 1
first_seed: 0
eps: 0.25
models:
  mpdbm:
    data:
      name: mnist
      augment: false
    network:
      kind: mpdbm
      units:
      - 2087
      - 3200
      passes: 14
      max_norms:
      - 1.809978
      - 2.666304
      - 5.175683
      initial_biases:
      - -0.710467
      - -0.393587
      initial_nonzero:
      - 15
      - 23
      initial_range: 0.006388
    objective:
      kind: multi-prediction
      masked: 0.5
    training:
      epochs: 1000
      batch: 100
      rate: 15.146493
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 0.020379
      final_rate_epoch: 868
      momentum: 0.5
      final_momentum: 0.732716
      final_momentum_epoch: 2
      l1: 0.0
      l2: 0.0
      early_stopping:
        validation: 10000
        patience: 100
        eps: 0.0
        then: continue
        continue_epochs: 250
        hold_rate: true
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
  mpdbm.clean_error:
    attack: none
    read: error
    fitted: false
  mpdbm.fgsm_error:
    attack: fgsm
    gradient: textbook
    read: error
    fitted: false
findings: {}
