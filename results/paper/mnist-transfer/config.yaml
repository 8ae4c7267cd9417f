name: mnist-transfer
title: Examples carry over between models
section: '8'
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
      epochs: 30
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
  first-half:
    data:
      name: mnist
      images:
      - 0
      - 30000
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
        validation: 5000
        patience: 100
        eps: 0.0
        then: continue
        continue_epochs: 250
        hold_rate: false
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 1000
  second-half:
    data:
      name: mnist
      images:
      - 30000
      - 60000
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
        validation: 5000
        patience: 100
        eps: 0.0
        then: continue
        continue_epochs: 250
        hold_rate: false
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 2000
measurements:
  agreement:
    kind: agreement
    models:
    - maxout
    - softmax
    - rbf
    clip: false
    source: maxout
  matrix:
    kind: transfer
    clip: false
  noise:
    kind: error
    models:
    - first-half
    - second-half
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - none
    - random-signs
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
figures:
  matrix:
    kind: heatmap
    rows:
    - measurement: matrix
      gradient: exact
    x: source
    y:
    - error
    x_label: examples made on (exact gradient)
    logarithmic: false
claims:
  agreement.softmax_given_maxout_wrong:
    model: softmax
    reference: maxout
    given: reference errs
    gradient: textbook
    read: agreement
    fitted: false
  agreement.rbf_given_maxout_wrong:
    model: rbf
    reference: maxout
    given: reference errs
    gradient: textbook
    read: agreement
    fitted: false
  agreement.softmax_given_both_wrong:
    model: softmax
    reference: maxout
    given: both err
    gradient: textbook
    read: agreement
    fitted: false
  agreement.rbf_given_both_wrong:
    model: rbf
    reference: maxout
    given: both err
    gradient: textbook
    read: agreement
    fitted: false
  agreement.rbf_with_softmax:
    model: rbf
    reference: softmax
    given: both err
    gradient: textbook
    read: agreement
    fitted: false
findings:
  disjoint-data:
    statement: Examples carry over between nets trained on disjoint data.
    section: '8'
    evidence:
      first to second:
        model: second-half
        source: first-half
        gradient: exact
        read: error
      second to first:
        model: first-half
        source: second-half
        gradient: exact
        read: error
      random signs:
        model: second-half
        attack: random-signs
        read: error
    holds_if:
    - value: first to second
      above: 50.0
      times: 1.0
      by: 0.0
    - value: second to first
      above: 50.0
      times: 1.0
      by: 0.0
