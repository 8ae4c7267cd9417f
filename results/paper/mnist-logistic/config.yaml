name: mnist-logistic
title: Logistic regression, 3 against 7; Figure 2
section: '5'
profile: paper
note: ''
seeds: 5
first_seed: 0
eps: 0.25
models:
  logistic:
    data:
      name: mnist
      classes:
      - 3
      - 7
      augment: false
    network:
      kind: linear
    objective:
      kind: plain
    training:
      epochs: 100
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
      l2: 0.001
      precision: float32
    members: 1
    average: probabilities
    seed_offset: 0
  adversarial:
    data:
      name: mnist
      classes:
      - 3
      - 7
      augment: false
    network:
      kind: linear
    objective:
      kind: closed-form
      eps: 0.25
    training:
      epochs: 100
      batch: 100
      rate: 0.01
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 0.0
      momentum: 0.9
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.001
      precision: float32
    members: 1
    average: probabilities
    seed_offset: 0
  l1:
    data:
      name: mnist
      classes:
      - 3
      - 7
      augment: false
    network:
      kind: linear
    objective:
      kind: plain
    training:
      epochs: 100
      batch: 100
      rate: 0.01
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 0.0
      momentum: 0.9
      final_momentum_epoch: 250
      l1: 0.25
      l2: 0.001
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
    - pgd
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
figures:
  figure-2:
    kind: weights
    models:
    - logistic
    label: 0
    clip: false
claims:
  logistic.clean_error:
    model: logistic
    attack: none
    read: error
    fitted: false
  logistic.fgsm_error:
    model: logistic
    attack: fgsm
    gradient: textbook
    read: error
    fitted: false
findings:
  fgsm-is-worst-case:
    statement: FGSM is the worst case for logistic regression.
    section: '5'
    evidence:
      FGSM:
        model: logistic
        attack: fgsm
        gradient: exact
        read: error
      PGD:
        model: logistic
        attack: pgd
        read: error
      FGSM after adversarial training:
        model: adversarial
        attack: fgsm
        gradient: exact
        read: error
      PGD after adversarial training:
        model: adversarial
        attack: pgd
        read: error
    holds_if:
    - value: FGSM
      above: PGD
      times: 1.0
      by: -0.01
    - value: FGSM after adversarial training
      above: PGD after adversarial training
      times: 1.0
      by: -0.01
  l1-is-harsher:
    statement: L1 decay is harsher than adversarial training of the same size.
    section: '5'
    evidence:
      plain:
        model: logistic
        attack: none
        read: error
      adversarial:
        model: adversarial
        attack: none
        read: error
      L1:
        model: l1
        attack: none
        read: error
    holds_if:
    - value: L1
      above: adversarial
      times: 1.0
      by: 0.0
