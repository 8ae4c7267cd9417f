name: mnist-rubbish
title: Confident classes on Gaussian noise
section: A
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
  sigmoid:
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
      output: sigmoid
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
      precision: auto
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
  trained:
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
      kind: rubbish
      alpha: 0.5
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  untrained:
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
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
measurements:
  rubbish:
    kind: rubbish
    models:
    - sigmoid
    - softmax
    - rbf
    - trained
    count: 10000
    shares: false
    groups: {}
    clip: false
  classes:
    kind: rubbish
    models:
    - maxout
    count: 10000
    shares: true
    groups: {}
    clip: false
  errors:
    kind: error
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - none
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  fooling:
    kind: fooling
    models:
    - trained
    count: 1000
    clip: false
figures:
  classes:
    kind: bars
    rows:
    - attack: rubbish-share
    x: label
    y:
    - share
    x_label: class given to noise
    logarithmic: false
claims:
  rubbish.maxout_error:
    model: maxout
    attack: rubbish
    read: error
    fitted: false
  rubbish.maxout_confidence:
    model: maxout
    attack: rubbish
    read: confidence_on_mistakes
    fitted: false
  rubbish.sigmoid_error:
    model: sigmoid
    attack: rubbish
    read: error
    fitted: false
  rubbish.sigmoid_confidence:
    model: sigmoid
    attack: rubbish
    read: confidence_on_mistakes
    fitted: false
  rubbish.softmax_error:
    model: softmax
    attack: rubbish
    read: error
    fitted: true
  rubbish.softmax_confidence:
    model: softmax
    attack: rubbish
    read: confidence_on_mistakes
    fitted: true
  rubbish.rbf_error:
    model: rbf
    attack: rubbish
    read: error
    fitted: false
  rubbish.share_of_fives:
    label: '5'
    read: share
    fitted: false
  rubbish.share_of_eights:
    label: '8'
    read: share
    fitted: false
  rubbish.trained_error:
    model: trained
    attack: rubbish
    read: error
    fitted: false
findings:
  rubbish-training-is-free:
    statement: Training against rubbish neither loses nor gains clean accuracy.
    section: A
    evidence:
      without:
        model: untrained
        attack: none
        read: error
      with:
        model: trained
        attack: none
        read: error
    holds_if:
    - value: with
      above: without
      times: 1.0
      by: -0.12
    - value: without
      above: with
      times: 1.0
      by: -0.12
  rubbish-training-is-fooled:
    statement: One sign step from noise still fools the net that was trained against
      rubbish.
    section: A
    evidence:
      mean success:
        measurement: fooling
        label: mean
        read: success
    holds_if:
    - value: mean success
      above: 50.0
      times: 1.0
      by: 0.0
