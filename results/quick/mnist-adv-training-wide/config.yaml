name: mnist-adv-training-wide
title: Adversarial training of the 1,600-unit net
section: '6'
profile: quick
note: 'Quick profile: the wide nets have 320 units and train for 3 or 4 epochs, and
  the 240-unit net has 96 and trains for 8.'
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
  wide:
    data:
      name: mnist
      augment: false
    network:
      kind: layered
      convolutions: []
      layers: 2
      units: 320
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
      epochs: 3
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
  wide-adversarial:
    data:
      name: mnist
      augment: false
    network:
      kind: layered
      convolutions: []
      layers: 2
      units: 320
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
      steps: 1
      projection: eps
      clip: false
      mode: eval
    training:
      epochs: 4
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
      early_stopping:
        validation: 10000
        patience: 2
        eps: 0.25
        then: restart
        continue_epochs: 250
        hold_rate: false
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
measurements:
  errors:
    kind: error
    models:
    - wide
    - wide-adversarial
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - none
    - fgsm
    - fgsm-predicted
    - fgsm-clipped
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  pgd:
    kind: error
    models:
    - wide-adversarial
    limit: 500
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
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
    - wide-adversarial
    limit: 100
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
    - wide-adversarial
    limit: 2000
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
    limit: 2000
    clip: false
  locality:
    kind: locality
    models:
    - wide
    - wide-adversarial
    window: 7
figures:
  filters:
    kind: filters
    models:
    - wide
    - wide-adversarial
    label: 0
    clip: false
claims:
  wide.clean_error:
    model: wide
    attack: none
    read: error
    fitted: false
  wide_adv.clean_error:
    model: wide-adversarial
    attack: none
    read: error
    fitted: true
  wide_adv.fgsm_error:
    measurement: errors
    model: wide-adversarial
    attack: fgsm
    gradient: textbook
    read: error
    fitted: true
  wide_adv.fgsm_confidence:
    measurement: errors
    model: wide-adversarial
    attack: fgsm
    gradient: textbook
    read: confidence_on_mistakes
    fitted: true
  transfer.plain_to_adv:
    model: wide-adversarial
    source: maxout
    gradient: textbook
    read: error
    fitted: true
  transfer.adv_to_plain:
    model: maxout
    source: wide-adversarial
    gradient: textbook
    read: error
    fitted: true
findings:
  transfer-with-the-wide-plain-net:
    statement: The transfer claims, with the 1,600-unit net as the plain one.
    section: '6'
    evidence:
      plain to adversarial:
        model: wide-adversarial
        source: wide
        gradient: textbook
        read: error
        paper: 19.6
      adversarial to plain:
        model: wide
        source: wide-adversarial
        gradient: textbook
        read: error
        paper: 40.9
    holds_if: []
  wide-net-fits:
    statement: The wide net reaches zero error on its adversarial training images.
    section: '6'
    evidence:
      FGSM error on the training set:
        measurement: training-errors
        gradient: exact
        read: error
    holds_if:
    - value: 0.05
      above: FGSM error on the training set
      times: 1.0
      by: 0.0
  local-wide-filters:
    statement: The wide net's filters are more local after adversarial training.
    section: '6'
    evidence:
      plain:
        measurement: locality
        model: wide
        read: locality
      adversarial:
        measurement: locality
        model: wide-adversarial
        read: locality
    holds_if:
    - value: adversarial
      above: plain
      times: 1.0
      by: 0.0
