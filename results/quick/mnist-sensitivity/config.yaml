name: mnist-sensitivity
title: How the numbers depend on what the paper leaves open
section: 4, 5, 6, 7, 8, A
profile: quick
note: 'Quick profile: 20 epochs for maxout, 96 units and 8 epochs for the sigmoid
  and adversarial nets, all in one stage, 10 epochs for logistic regression and 3
  for the others.'
seeds: 1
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
      epochs: 20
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
  maxout-first-stage:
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
      epochs: 20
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
  sigmoid:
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
      output: sigmoid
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
  sigmoid-first-stage:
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
      output: sigmoid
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
  adversarial:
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
      kind: adversarial
      eps: 0.25
      alpha: 0.5
      direction: sign
      layer: 0
      gradient: exact
      dropout: false
      differentiable: false
      start: clean
      start_range: 1.0
      steps: 1
      projection: eps
      clip: false
      mode: eval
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
  adversarial-dropout:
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
      kind: adversarial
      eps: 0.25
      alpha: 0.5
      direction: sign
      layer: 0
      gradient: exact
      dropout: true
      differentiable: false
      start: clean
      start_range: 1.0
      steps: 1
      projection: eps
      clip: false
      mode: eval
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
  adversarial-textbook:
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
      kind: adversarial
      eps: 0.25
      alpha: 0.5
      direction: sign
      layer: 0
      gradient: textbook
      dropout: false
      differentiable: false
      start: clean
      start_range: 1.0
      steps: 1
      projection: eps
      clip: false
      mode: eval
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
      epochs: 10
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
    vary:
      training.l2:
      - 0
      - 0.001
      - 0.01
  softmax:
    data:
      name: mnist
      augment: false
    network:
      kind: linear
    objective:
      kind: plain
    training:
      epochs: 3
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
    vary:
      training.l2:
      - 0
      - 0.001
      - 0.006
      - 0.03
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
    vary:
      training.rate:
      - 0.3
      - 3
      network.initial_precision:
      - 0.08
      - 0.03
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
  rubbish:
    kind: rubbish
    models:
    - maxout
    - maxout-first-stage
    - sigmoid
    - sigmoid-first-stage
    - softmax
    count: 10000
    shares: false
    groups: {}
    clip: false
  agreement:
    kind: agreement
    models:
    - maxout
    - softmax
    - rbf
    clip: false
    source: maxout
  transfer:
    kind: transfer
    models:
    - maxout
    - adversarial
    - adversarial-dropout
    - adversarial-textbook
    limit: 2000
    clip: false
    sources:
    - maxout
    - adversarial
    - adversarial-dropout
    - adversarial-textbook
figures: {}
claims: {}
findings:
  softmax-confidence:
    statement: Softmax regression's confidence on its FGSM mistakes, by L2 decay.
    section: '4'
    evidence:
      none:
        model: softmax
        varied:
          training.l2: 0
        attack: fgsm
        gradient: textbook
        read: confidence_on_mistakes
        paper: 79.3
      '0.001':
        model: softmax
        varied:
          training.l2: 0.001
        attack: fgsm
        gradient: textbook
        read: confidence_on_mistakes
        paper: 79.3
      0.006 (ours, fitted):
        model: softmax
        varied:
          training.l2: 0.006
        attack: fgsm
        gradient: textbook
        read: confidence_on_mistakes
        paper: 79.3
      '0.03':
        model: softmax
        varied:
          training.l2: 0.03
        attack: fgsm
        gradient: textbook
        read: confidence_on_mistakes
        paper: 79.3
    holds_if: []
  softmax-rubbish:
    statement: Softmax regression's rubbish error, by L2 decay.
    section: A
    evidence:
      none:
        model: softmax
        varied:
          training.l2: 0
        attack: rubbish
        read: error
        paper: 59.8
      '0.001':
        model: softmax
        varied:
          training.l2: 0.001
        attack: rubbish
        read: error
        paper: 59.8
      0.006 (ours, fitted):
        model: softmax
        varied:
          training.l2: 0.006
        attack: rubbish
        read: error
        paper: 59.8
      '0.03':
        model: softmax
        varied:
          training.l2: 0.03
        attack: rubbish
        read: error
        paper: 59.8
    holds_if: []
  rbf-error:
    statement: The RBF net's FGSM error, by its rate and starting precision.
    section: '7'
    evidence:
      0.3 and 0.08 (ours, fitted):
        model: rbf
        varied:
          training.rate: 0.3
          network.initial_precision: 0.08
        attack: fgsm
        gradient: textbook
        read: error
        paper: 55.4
      3 and 0.03 (best on validation data):
        model: rbf
        varied:
          training.rate: 3
          network.initial_precision: 0.03
        attack: fgsm
        gradient: textbook
        read: error
        paper: 55.4
      3 and 0.08:
        model: rbf
        varied:
          training.rate: 3
          network.initial_precision: 0.08
        attack: fgsm
        gradient: textbook
        read: error
        paper: 55.4
      0.3 and 0.03:
        model: rbf
        varied:
          training.rate: 0.3
          network.initial_precision: 0.03
        attack: fgsm
        gradient: textbook
        read: error
        paper: 55.4
    holds_if: []
  rbf-mistakes:
    statement: The RBF net's confidence on its FGSM mistakes, by its rate and starting
      precision.
    section: '7'
    evidence:
      0.3 and 0.08 (ours, fitted):
        model: rbf
        varied:
          training.rate: 0.3
          network.initial_precision: 0.08
        attack: fgsm
        gradient: textbook
        read: confidence_on_mistakes
        paper: 1.2
      3 and 0.03 (best on validation data):
        model: rbf
        varied:
          training.rate: 3
          network.initial_precision: 0.03
        attack: fgsm
        gradient: textbook
        read: confidence_on_mistakes
        paper: 1.2
      3 and 0.08:
        model: rbf
        varied:
          training.rate: 3
          network.initial_precision: 0.08
        attack: fgsm
        gradient: textbook
        read: confidence_on_mistakes
        paper: 1.2
      0.3 and 0.03:
        model: rbf
        varied:
          training.rate: 0.3
          network.initial_precision: 0.03
        attack: fgsm
        gradient: textbook
        read: confidence_on_mistakes
        paper: 1.2
    holds_if: []
  rbf-confidence:
    statement: The RBF net's confidence on clean images, by its rate and starting
      precision.
    section: '7'
    evidence:
      0.3 and 0.08 (ours, fitted):
        model: rbf
        varied:
          training.rate: 0.3
          network.initial_precision: 0.08
        attack: none
        read: confidence
        paper: 60.6
      3 and 0.03 (best on validation data):
        model: rbf
        varied:
          training.rate: 3
          network.initial_precision: 0.03
        attack: none
        read: confidence
        paper: 60.6
      3 and 0.08:
        model: rbf
        varied:
          training.rate: 3
          network.initial_precision: 0.08
        attack: none
        read: confidence
        paper: 60.6
      0.3 and 0.03:
        model: rbf
        varied:
          training.rate: 0.3
          network.initial_precision: 0.03
        attack: none
        read: confidence
        paper: 60.6
    holds_if: []
  softmax-agreement:
    statement: How often softmax regression names maxout's class where maxout errs,
      by L2 decay.
    section: '8'
    evidence:
      none:
        model: softmax
        varied:
          training.l2: 0
        reference: maxout
        given: reference errs
        gradient: textbook
        read: agreement
        paper: 54.6
      '0.001':
        model: softmax
        varied:
          training.l2: 0.001
        reference: maxout
        given: reference errs
        gradient: textbook
        read: agreement
        paper: 54.6
      0.006 (ours):
        model: softmax
        varied:
          training.l2: 0.006
        reference: maxout
        given: reference errs
        gradient: textbook
        read: agreement
        paper: 54.6
    holds_if: []
  rbf-agreement:
    statement: How often the RBF net names another model's class where both err, by
      its training.
    section: '8'
    evidence:
      maxout's, ours:
        model: rbf
        varied:
          training.rate: 0.3
          network.initial_precision: 0.08
        reference: maxout
        given: both err
        gradient: textbook
        read: agreement
        paper: 54.3
      maxout's, best on validation data:
        model: rbf
        varied:
          training.rate: 3
          network.initial_precision: 0.03
        reference: maxout
        given: both err
        gradient: textbook
        read: agreement
        paper: 54.3
      softmax's, ours:
        model: rbf
        varied:
          training.rate: 0.3
          network.initial_precision: 0.08
        reference: softmax
        reference_varied:
          training.l2: 0.006
        given: both err
        gradient: textbook
        read: agreement
        paper: 53.6
      softmax's, best on validation data:
        model: rbf
        varied:
          training.rate: 3
          network.initial_precision: 0.03
        reference: softmax
        reference_varied:
          training.l2: 0.006
        given: both err
        gradient: textbook
        read: agreement
        paper: 53.6
    holds_if: []
  adversarial-clean:
    statement: The adversarial 240-unit net's clean error, by how its training examples
      are made.
    section: '6'
    evidence:
      no dropout:
        model: adversarial
        attack: none
        read: error
        paper: 0.84
      with dropout:
        model: adversarial-dropout
        attack: none
        read: error
        paper: 0.84
      textbook gradient:
        model: adversarial-textbook
        attack: none
        read: error
        paper: 0.84
    holds_if: []
  adversarial-error:
    statement: The adversarial 240-unit net's FGSM error, by how its examples are
      made. The paper's number is for 1,600 units.
    section: '6'
    evidence:
      no dropout:
        model: adversarial
        attack: fgsm
        gradient: textbook
        read: error
        paper: 17.9
      with dropout:
        model: adversarial-dropout
        attack: fgsm
        gradient: textbook
        read: error
        paper: 17.9
      textbook gradient:
        model: adversarial-textbook
        attack: fgsm
        gradient: textbook
        read: error
        paper: 17.9
    holds_if: []
  adversarial-transfer:
    statement: Transfer between the adversarial and the plain net, by how the examples
      are made. The paper's is for 1,600 units.
    section: '6'
    evidence:
      from plain; no dropout:
        measurement: transfer
        model: adversarial
        source: maxout
        gradient: textbook
        read: error
        paper: 19.6
      from plain; with dropout:
        measurement: transfer
        model: adversarial-dropout
        source: maxout
        gradient: textbook
        read: error
        paper: 19.6
      from plain; textbook gradient:
        measurement: transfer
        model: adversarial-textbook
        source: maxout
        gradient: textbook
        read: error
        paper: 19.6
      to plain; no dropout:
        measurement: transfer
        model: maxout
        source: adversarial
        gradient: textbook
        read: error
        paper: 40.9
      to plain; with dropout:
        measurement: transfer
        model: maxout
        source: adversarial-dropout
        gradient: textbook
        read: error
        paper: 40.9
      to plain; textbook gradient:
        measurement: transfer
        model: maxout
        source: adversarial-textbook
        gradient: textbook
        read: error
        paper: 40.9
    holds_if: []
  sigmoid-rubbish:
    statement: Rubbish on the net with sigmoid outputs, by where its training stops.
    section: A
    evidence:
      error after both stages (ours):
        model: sigmoid
        attack: rubbish
        read: error
        paper: 68.0
      error after the first:
        model: sigmoid-first-stage
        attack: rubbish
        read: error
        paper: 68.0
      confidence after both stages (ours):
        model: sigmoid
        attack: rubbish
        read: confidence_on_mistakes
        paper: 87.9
      confidence after the first:
        model: sigmoid-first-stage
        attack: rubbish
        read: confidence_on_mistakes
        paper: 87.9
    holds_if: []
