name: mnist-adv-training
title: Adversarial training of the 240-unit net; Figure 3
section: '6'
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
  errors:
    kind: error
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - none
    - fgsm
    - fgsm-predicted
    - fgsm-clipped
    - pgd
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  worst-case:
    kind: error
    models:
    - adversarial
    limit: 1000
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - worst-case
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
    - adversarial
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - fgsm
    split: train
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  transfer:
    kind: transfer
    clip: false
  locality:
    kind: locality
    window: 7
figures:
  figure-3:
    kind: filters
    label: 0
    clip: false
claims:
  adv.clean_error:
    measurement: errors
    model: adversarial
    attack: none
    read: error
    fitted: true
findings:
  beside-the-wide-net:
    statement: The paper's 17.9% is for its 1,600-unit net, so this net gets no verdict
      on it.
    section: '6'
    evidence:
      textbook FGSM:
        measurement: errors
        model: adversarial
        attack: fgsm
        gradient: textbook
        read: error
        paper: 17.9
      exact FGSM:
        measurement: errors
        model: adversarial
        attack: fgsm
        gradient: exact
        read: error
    holds_if: []
  pgd:
    statement: FGSM training hides its gradients, and PGD still breaks the net.
    evidence:
      FGSM:
        measurement: errors
        model: adversarial
        attack: fgsm
        gradient: exact
        read: error
      predicted-label FGSM:
        model: adversarial
        attack: fgsm-predicted
        gradient: exact
        read: error
      clipped FGSM:
        model: adversarial
        attack: fgsm-clipped
        gradient: exact
        read: error
      PGD:
        model: adversarial
        attack: pgd
        read: error
      worst case:
        measurement: worst-case
        read: error
    holds_if:
    - value: PGD
      above: FGSM
      times: 1.0
      by: 50.0
  narrow-net-underfits:
    statement: The 240-unit net never reaches zero error on its adversarial training
      images.
    section: '6'
    evidence:
      FGSM error on the training set:
        measurement: training-errors
        gradient: exact
        read: error
    holds_if:
    - value: FGSM error on the training set
      above: 0.05
      times: 1.0
      by: 0.0
  local-filters:
    statement: Adversarially trained filters are more local.
    section: '6'
    evidence:
      plain:
        measurement: locality
        model: maxout
        read: locality
      adversarial:
        measurement: locality
        model: adversarial
        read: locality
    holds_if:
    - value: adversarial
      above: plain
      times: 1.0
      by: 0.0
