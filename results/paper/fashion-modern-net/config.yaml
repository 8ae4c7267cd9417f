name: fashion-modern-net
title: Do the paper's conclusions hold for a residual net on Fashion-MNIST?
section: ''
profile: paper
note: ''
seeds: 3
first_seed: 0
eps: 0.1
models:
  resnet:
    data:
      name: fashion-mnist
      augment: false
    network:
      options:
        channels: 1
        widths:
        - 16
        - 32
        - 64
        blocks: 1
        first_stride: 2
      kind: module
      source: fgsm_repro.models.convnets:resnet
      pretrained: false
    objective:
      kind: plain
    training:
      epochs: 5
      batch: 100
      rate: 0.005
      optimizer: adamw
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.01
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  second:
    data:
      name: fashion-mnist
      augment: false
    network:
      options:
        channels: 1
        widths:
        - 16
        - 32
        - 64
        blocks: 1
        first_stride: 2
      kind: module
      source: fgsm_repro.models.convnets:resnet
      pretrained: false
    objective:
      kind: plain
    training:
      epochs: 5
      batch: 100
      rate: 0.005
      optimizer: adamw
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.01
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 1000
  adversarial:
    data:
      name: fashion-mnist
      augment: false
    network:
      options:
        channels: 1
        widths:
        - 16
        - 32
        - 64
        blocks: 1
        first_stride: 2
      kind: module
      source: fgsm_repro.models.convnets:resnet
      pretrained: false
    objective:
      kind: adversarial
      eps: 0.1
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
      epochs: 5
      batch: 100
      rate: 0.005
      optimizer: adamw
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.01
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  noise:
    data:
      name: fashion-mnist
      augment: false
    network:
      options:
        channels: 1
        widths:
        - 16
        - 32
        - 64
        blocks: 1
        first_stride: 2
      kind: module
      source: fgsm_repro.models.convnets:resnet
      pretrained: false
    objective:
      kind: noise
      eps: 0.1
      distribution: sign
    training:
      epochs: 5
      batch: 100
      rate: 0.005
      optimizer: adamw
      schedule: one-cycle
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 1.0
      momentum: 0.5
      final_momentum_epoch: 250
      l1: 0.0
      l2: 0.01
      precision: auto
    members: 1
    average: probabilities
    seed_offset: 0
  softmax:
    data:
      name: fashion-mnist
      augment: false
    network:
      kind: linear
    objective:
      kind: plain
    training:
      epochs: 5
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
  clean:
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
  errors:
    kind: error
    models:
    - resnet
    - adversarial
    - noise
    limit: 2000
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - fgsm
    - fgsm-shuffled
    - random-signs
    split: test
    gradients:
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  pgd:
    kind: error
    models:
    - adversarial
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
  sweep:
    kind: error
    models:
    - resnet
    limit: 1000
    clip: false
    steps: 40
    restarts: 1
    budget: 1.0
    attacks:
    - fgsm
    - random-signs
    eps:
    - 0.0
    - 0.01
    - 0.02
    - 0.05
    - 0.1
    - 0.2
    split: test
    gradients:
    - exact
    diagnose: false
    per_image: false
    save_examples: false
  contiguity:
    kind: contiguity
    models:
    - resnet
    limit: 1000
    clip: false
    eps:
    - 0.01
    - 0.02
    - 0.05
    - 0.1
    - 0.2
    - 0.5
    - 1.0
  agreement:
    kind: agreement
    models:
    - resnet
    - second
    limit: 2000
    clip: false
    source: resnet
  transfer:
    kind: transfer
    models:
    - second
    - softmax
    limit: 2000
    clip: false
    sources:
    - resnet
  rubbish:
    kind: rubbish
    models:
    - resnet
    count: 2000
    shares: false
    groups: {}
    clip: false
figures:
  sweep:
    kind: curves
    rows:
    - measurement: sweep
    x: eps
    y:
    - error
    - confidence
    logarithmic: false
  trace:
    kind: trace
    models:
    - resnet
    label: 4
    eps:
    - 1.0
    clip: false
claims: {}
findings:
  modern-fgsm:
    statement: One gradient sign step fools the residual net, and random signs of
      that size do not.
    evidence:
      clean:
        measurement: clean
        model: resnet
        read: error
      FGSM:
        measurement: errors
        model: resnet
        attack: fgsm
        read: error
      random signs:
        measurement: errors
        model: resnet
        attack: random-signs
        read: error
    holds_if:
    - value: FGSM
      above: 80.0
      times: 1.0
      by: 0.0
    - value: FGSM
      above: random signs
      times: 2.0
      by: 0.0
  modern-contiguous:
    statement: The residual net's adversarial regions are contiguous in eps.
    evidence:
      stay wrong up to eps 1:
        measurement: contiguity
        gradient: exact
        read: stay_wrong
    holds_if:
    - value: stay wrong up to eps 1
      above: 90.0
      times: 1.0
      by: 0.0
  modern-shuffled:
    statement: One image's perturbation fools the residual net on other images.
    evidence:
      another image's:
        measurement: errors
        model: resnet
        attack: fgsm-shuffled
        read: error
      random signs:
        measurement: errors
        model: resnet
        attack: random-signs
        read: error
    holds_if:
    - value: another image's
      above: random signs
      times: 2.0
      by: 0.0
  modern-transfer:
    statement: The residual net's examples carry over to a second one, which often
      names the same class.
    evidence:
      second net:
        measurement: transfer
        model: second
        gradient: exact
        read: error
      softmax regression:
        measurement: transfer
        model: softmax
        gradient: exact
        read: error
      same class where both err:
        given: both err
        gradient: exact
        read: agreement
    holds_if:
    - value: second net
      above: 50.0
      times: 1.0
      by: 0.0
    - value: same class where both err
      above: 50.0
      times: 1.0
      by: 0.0
  modern-regularises:
    statement: Adversarial training lowers the residual net's clean error.
    evidence:
      plain:
        measurement: clean
        model: resnet
        read: error
      adversarial:
        measurement: clean
        model: adversarial
        read: error
    holds_if:
    - value: plain
      above: adversarial
      times: 1.0
      by: 0.0
  modern-resists:
    statement: Adversarial training makes the residual net resist FGSM, and training
      on noise does not.
    evidence:
      plain:
        measurement: errors
        model: resnet
        attack: fgsm
        read: error
      adversarial:
        measurement: errors
        model: adversarial
        attack: fgsm
        read: error
      noise:
        measurement: errors
        model: noise
        attack: fgsm
        read: error
      adversarial, under PGD:
        measurement: pgd
        read: error
    holds_if:
    - value: plain
      above: adversarial
      times: 2.0
      by: 0.0
    - value: noise
      above: adversarial
      times: 2.0
      by: 0.0
  modern-rubbish:
    statement: The residual net gives noise a confident class.
    evidence:
      rubbish error:
        attack: rubbish
        read: error
    holds_if:
    - value: rubbish error
      above: 50.0
      times: 1.0
      by: 0.0
