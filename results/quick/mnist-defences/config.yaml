name: mnist-defences
title: What does defend a net, if FGSM training does not?
section: ''
profile: quick
note: 'Quick profile: 3 epochs on 10,000 images, with 5 steps in PGD training.'
seeds: 1
first_seed: 0
eps: 0.3
models:
  plain:
    data:
      name: mnist
      images:
      - 0
      - 10000
      augment: false
    network:
      options: {}
      kind: module
      source: fgsm_repro.models.convnets:wong
      pretrained: false
    objective:
      kind: plain
    training:
      epochs: 3
      batch: 100
      rate: 0.003
      optimizer: adam
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  paper:
    data:
      name: mnist
      images:
      - 0
      - 10000
      augment: false
    network:
      options: {}
      kind: module
      source: fgsm_repro.models.convnets:wong
      pretrained: false
    objective:
      kind: adversarial
      eps: 0.3
      alpha: 0.5
      direction: sign
      layer: 0
      gradient: exact
      dropout: false
      differentiable: false
      start: clean
      start_range: 1.0
      clip_start: false
      steps: 1
      projection: eps
      clip: false
      mode: eval
    training:
      epochs: 3
      batch: 100
      rate: 0.003
      optimizer: adam
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  fgsm-alone:
    data:
      name: mnist
      images:
      - 0
      - 10000
      augment: false
    network:
      options: {}
      kind: module
      source: fgsm_repro.models.convnets:wong
      pretrained: false
    objective:
      kind: adversarial
      eps: 0.3
      alpha: 0.0
      direction: sign
      layer: 0
      gradient: exact
      dropout: false
      differentiable: false
      start: clean
      start_range: 1.0
      clip_start: false
      steps: 1
      projection: eps
      clip: true
      mode: eval
    training:
      epochs: 3
      batch: 100
      rate: 0.003
      optimizer: adam
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  random-start:
    data:
      name: mnist
      images:
      - 0
      - 10000
      augment: false
    network:
      options: {}
      kind: module
      source: fgsm_repro.models.convnets:wong
      pretrained: false
    objective:
      kind: adversarial
      eps: 0.3
      alpha: 0.0
      direction: sign
      layer: 0
      gradient: exact
      dropout: false
      differentiable: false
      start: random
      start_range: 1.0
      clip_start: false
      steps: 1
      step_size: 0.375
      projection: eps
      clip: true
      mode: eval
    training:
      epochs: 3
      batch: 100
      rate: 0.003
      optimizer: adam
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  long-step:
    data:
      name: mnist
      images:
      - 0
      - 10000
      augment: false
    network:
      options: {}
      kind: module
      source: fgsm_repro.models.convnets:wong
      pretrained: false
    objective:
      kind: adversarial
      eps: 0.3
      alpha: 0.0
      direction: sign
      layer: 0
      gradient: exact
      dropout: false
      differentiable: false
      start: random
      start_range: 1.0
      clip_start: false
      steps: 1
      projection: eps
      clip: true
      mode: eval
    training:
      epochs: 3
      batch: 100
      rate: 0.003
      optimizer: adam
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
    vary:
      objective.step_size:
      - 0.45
      - 0.6
  n-fgsm:
    data:
      name: mnist
      images:
      - 0
      - 10000
      augment: false
    network:
      options: {}
      kind: module
      source: fgsm_repro.models.convnets:wong
      pretrained: false
    objective:
      kind: adversarial
      eps: 0.3
      alpha: 0.0
      direction: sign
      layer: 0
      gradient: exact
      dropout: false
      differentiable: false
      start: random
      start_range: 2.0
      clip_start: true
      steps: 1
      step_size: 0.3
      projection: none
      clip: true
      mode: eval
    training:
      epochs: 3
      batch: 100
      rate: 0.003
      optimizer: adam
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  pgd:
    data:
      name: mnist
      images:
      - 0
      - 10000
      augment: false
    network:
      options: {}
      kind: module
      source: fgsm_repro.models.convnets:wong
      pretrained: false
    objective:
      kind: adversarial
      eps: 0.3
      alpha: 0.0
      direction: sign
      layer: 0
      gradient: exact
      dropout: false
      differentiable: false
      start: random
      start_range: 1.0
      clip_start: true
      steps: 5
      step_size: 0.1
      projection: eps
      clip: true
      mode: eval
    training:
      epochs: 3
      batch: 100
      rate: 0.003
      optimizer: adam
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  pgd-mixed:
    data:
      name: mnist
      images:
      - 0
      - 10000
      augment: false
    network:
      options: {}
      kind: module
      source: fgsm_repro.models.convnets:wong
      pretrained: false
    objective:
      kind: adversarial
      eps: 0.3
      alpha: 0.5
      direction: sign
      layer: 0
      gradient: exact
      dropout: false
      differentiable: false
      start: random
      start_range: 1.0
      clip_start: true
      steps: 5
      step_size: 0.1
      projection: eps
      clip: true
      mode: eval
    training:
      epochs: 3
      batch: 100
      rate: 0.003
      optimizer: adam
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.0
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
measurements:
  errors:
    kind: error
    limit: 1000
    clip: true
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - none
    - fgsm
    split: test
    gradients:
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  pgd:
    kind: error
    limit: 200
    clip: true
    steps: 50
    step_size: 0.01
    restarts: 2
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
    limit: 20
    clip: true
    steps: 50
    step_size: 0.01
    restarts: 2
    budget: 1.0
    attacks:
    - pgd
    - worst-case
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  history:
    kind: history
figures:
  errors:
    kind: bars
    rows:
    - measurement: errors
    - measurement: pgd
    - measurement: worst-case
      attack: worst-case
    x: model
    y:
    - error
    logarithmic: false
  collapse:
    kind: curves
    rows:
    - measurement: history
      model: long-step
      varied:
        objective.step_size: 0.45
      gradient: exact
    x: epoch
    y:
    - error
    logarithmic: false
  random-starts:
    kind: curves
    rows:
    - measurement: history
      model: random-start
      gradient: exact
    x: epoch
    y:
    - error
    logarithmic: false
claims: {}
findings:
  fgsm-alone-collapses:
    statement: Training on FGSM examples from the clean image resists FGSM, and not
      PGD.
    evidence:
      FGSM, the paper's objective:
        measurement: errors
        model: paper
        attack: fgsm
        read: error
      PGD, the paper's objective:
        measurement: pgd
        model: paper
        read: error
      FGSM, on examples alone:
        measurement: errors
        model: fgsm-alone
        attack: fgsm
        read: error
      PGD, on examples alone:
        measurement: pgd
        model: fgsm-alone
        read: error
    holds_if:
    - value: PGD, the paper's objective
      above: FGSM, the paper's objective
      times: 1.0
      by: 50.0
    - value: PGD, on examples alone
      above: FGSM, on examples alone
      times: 1.0
      by: 50.0
  random-start-defends:
    statement: With a random start, a net that does not collapse resists PGD about
      as well as Wong's released one, which has 1.50% clean error and 11.62% under
      PGD.
    evidence:
      clean:
        measurement: errors
        model: random-start
        attack: none
        collapsed: false
        read: error
      FGSM:
        measurement: errors
        model: random-start
        attack: fgsm
        collapsed: false
        read: error
      PGD:
        measurement: pgd
        model: random-start
        collapsed: false
        read: error
    holds_if:
    - value: 16.62
      above: PGD
      times: 1.0
      by: 0.0
  how-often-it-collapses:
    statement: The share of trainings that collapse, for each method.
    evidence:
      the paper's objective:
        measurement: history
        model: paper
        read: collapse
      FGSM examples alone:
        measurement: history
        model: fgsm-alone
        read: collapse
      a random start:
        measurement: history
        model: random-start
        read: collapse
      the same, with a step of 1.5 eps:
        measurement: history
        model: long-step
        varied:
          objective.step_size: 0.45
        read: collapse
      the same, with a step of 2 eps:
        measurement: history
        model: long-step
        varied:
          objective.step_size: 0.6
        read: collapse
      N-FGSM:
        measurement: history
        model: n-fgsm
        read: collapse
      PGD:
        measurement: history
        model: pgd
        read: collapse
      PGD with clean images:
        measurement: history
        model: pgd-mixed
        read: collapse
    holds_if: []
  n-fgsm-and-pgd-defend:
    statement: N-FGSM and PGD training both resist PGD, and N-FGSM takes a fraction
      of the time.
    evidence:
      plain:
        measurement: pgd
        model: plain
        read: error
      N-FGSM:
        measurement: pgd
        model: n-fgsm
        read: error
      PGD:
        measurement: pgd
        model: pgd
        read: error
      N-FGSM's training:
        measurement: history
        model: n-fgsm
        read: seconds
      PGD's training:
        measurement: history
        model: pgd
        read: seconds
    holds_if:
    - value: 20.0
      above: N-FGSM
      times: 1.0
      by: 0.0
    - value: 20.0
      above: PGD
      times: 1.0
      by: 0.0
    - value: PGD's training
      above: N-FGSM's training
      times: 3.0
      by: 0.0
  pgd-mixed-defends:
    statement: PGD training resists PGD once half of its loss is on clean images.
    evidence:
      clean:
        measurement: errors
        model: pgd-mixed
        attack: none
        read: error
      FGSM:
        measurement: errors
        model: pgd-mixed
        attack: fgsm
        read: error
      PGD:
        measurement: pgd
        model: pgd-mixed
        read: error
    holds_if:
    - value: 20.0
      above: PGD
      times: 1.0
      by: 0.0
  worst-case:
    statement: Even for the nets that resist PGD, a stronger search finds more errors.
    evidence:
      PGD, random start:
        measurement: worst-case
        model: random-start
        attack: pgd
        collapsed: false
        read: error
      worst case, random start:
        measurement: worst-case
        model: random-start
        attack: worst-case
        collapsed: false
        read: error
      worst case, N-FGSM:
        measurement: worst-case
        model: n-fgsm
        attack: worst-case
        read: error
      PGD, PGD with clean images:
        measurement: worst-case
        model: pgd-mixed
        attack: pgd
        read: error
      worst case, PGD with clean images:
        measurement: worst-case
        model: pgd-mixed
        attack: worst-case
        read: error
    holds_if:
    - value: worst case, random start
      above: PGD, random start
      times: 1.0
      by: 3.0
  training-time:
    statement: The time that each method takes to train.
    evidence:
      plain:
        measurement: history
        model: plain
        read: seconds
      the paper's objective:
        measurement: history
        model: paper
        read: seconds
      FGSM examples alone:
        measurement: history
        model: fgsm-alone
        read: seconds
      a random start:
        measurement: history
        model: random-start
        read: seconds
      N-FGSM:
        measurement: history
        model: n-fgsm
        read: seconds
      PGD:
        measurement: history
        model: pgd
        read: seconds
      PGD with clean images:
        measurement: history
        model: pgd-mixed
        read: seconds
    holds_if: []
