name: mnist-perturbations
title: Rotated, scaled-gradient and hidden-layer perturbations
section: 4, 6
profile: quick
note: 'Quick profile: 96 units and 8 epochs.'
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
  through-rotation:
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
      eps: 10.0
      alpha: 0.5
      direction: rotation
      layer: 0
      gradient: exact
      dropout: shared
      differentiable: true
      start: clean
      start_range: 1.0
      clip_start: false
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
  through-scaled-gradient:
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
      direction: scaled
      layer: 0
      gradient: exact
      dropout: shared
      differentiable: true
      start: clean
      start_range: 1.0
      clip_start: false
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
  additive-hidden:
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
      layer: 1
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
  rotated-hidden:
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
      eps: 10.0
      alpha: 0.5
      direction: rotation
      layer: 1
      gradient: exact
      dropout: shared
      differentiable: true
      start: clean
      start_range: 1.0
      clip_start: false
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
  rotated-last-hidden:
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
      eps: 10.0
      alpha: 0.5
      direction: rotation
      layer: 2
      gradient: exact
      dropout: shared
      differentiable: true
      start: clean
      start_range: 1.0
      clip_start: false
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
  training-errors:
    kind: error
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - none
    split: train
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  iterated:
    kind: error
    models:
    - adversarial
    - through-rotation
    - through-scaled-gradient
    limit: 200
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
  activations:
    kind: activations
    models:
    - maxout
    - additive-hidden
  rotations:
    kind: error
    models:
    - maxout
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - rotation
    eps:
    - 0.0
    - 2.0
    - 5.0
    - 10.0
    - 15.0
    - 20.0
    - 30.0
    split: test
    gradients:
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
figures:
  rotations:
    kind: curves
    rows:
    - measurement: rotations
    x: eps
    y:
    - error
    x_label: angle (degrees)
    logarithmic: false
claims: {}
findings:
  rotation-fools:
    statement: Rotating an image slightly towards the gradient also fools the net.
    section: '4'
    evidence:
      5 degrees:
        attack: rotation
        eps: 5.0
        read: error
      10 degrees:
        attack: rotation
        eps: 10.0
        read: error
      15 degrees:
        attack: rotation
        eps: 15.0
        read: error
    holds_if:
    - value: 15 degrees
      above: 50.0
      times: 1.0
      by: 0.0
  differentiable-regularise-less:
    statement: Training through a rotation or a scaled gradient regularises less than
      FGSM does.
    section: '6'
    evidence:
      plain:
        measurement: errors
        model: maxout
        attack: none
        read: error
      FGSM:
        measurement: errors
        model: adversarial
        attack: none
        read: error
      rotation:
        measurement: errors
        model: through-rotation
        attack: none
        read: error
      scaled gradient:
        measurement: errors
        model: through-scaled-gradient
        attack: none
        read: error
    holds_if:
    - value: rotation
      above: FGSM
      times: 1.0
      by: 0.0
    - value: scaled gradient
      above: FGSM
      times: 1.0
      by: 0.0
  gradient-learns-to-mislead:
    statement: A net that is trained through its own scaled gradient learns to make
      FGSM help it.
    evidence:
      no attack:
        measurement: errors
        model: through-scaled-gradient
        attack: none
        read: error
      FGSM:
        measurement: errors
        model: through-scaled-gradient
        attack: fgsm
        gradient: exact
        read: error
      PGD:
        measurement: iterated
        model: through-scaled-gradient
        read: error
    holds_if:
    - value: no attack
      above: FGSM
      times: 1.0
      by: 0.0
    - value: PGD
      above: FGSM
      times: 1.0
      by: 50.0
  hidden-units-grow:
    statement: Under additive FGSM on a hidden layer, unbounded units simply grow.
    section: '6'
    evidence:
      plain:
        measurement: activations
        model: maxout
        layer: 1
        read: activation
      perturbed:
        measurement: activations
        model: additive-hidden
        layer: 1
        read: activation
    holds_if:
    - value: perturbed
      above: plain
      times: 1.5
      by: 0.0
  rotated-hidden-regularises-less:
    statement: Rotating a hidden layer trains, but regularises less than FGSM on the
      input does.
    section: '6'
    evidence:
      FGSM:
        measurement: errors
        model: adversarial
        attack: none
        read: error
      rotated hidden layer:
        measurement: errors
        model: rotated-hidden
        attack: none
        read: error
    holds_if:
    - value: rotated hidden layer
      above: FGSM
      times: 1.0
      by: 0.0
    - value: 2.0
      above: rotated hidden layer
      times: 1.0
      by: 0.0
  rotated-last-hidden-underfits:
    statement: Rotating the last hidden layer makes the net underfit.
    section: '6'
    evidence:
      plain training error:
        model: maxout
        split: train
        read: error
      its training error:
        model: rotated-last-hidden
        split: train
        read: error
      its test error:
        measurement: errors
        model: rotated-last-hidden
        attack: none
        read: error
    holds_if:
    - value: its training error
      above: plain training error
      times: 1.0
      by: 0.12
