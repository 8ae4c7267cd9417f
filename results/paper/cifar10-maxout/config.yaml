name: cifar10-maxout
title: FGSM on the convolutional maxout net
section: '4'
profile: paper
note: ''
seeds: 1
first_seed: 0
eps: 0.1
models:
  maxout:
    data:
      name: cifar10
      augment: 8
    network:
      kind: layered
      convolutions:
      - channels: 96
        pieces: 2
        kernel: 8
        pad: 4
        pool: 4
        stride: 2
        max_norm: 0.9
        rate_scale: 0.05
      - channels: 192
        pieces: 2
        kernel: 8
        pad: 3
        pool: 4
        stride: 2
        max_norm: 1.9365
        rate_scale: 0.05
      - channels: 192
        pieces: 2
        kernel: 5
        pad: 3
        pool: 2
        stride: 2
        max_norm: 1.9365
        rate_scale: 0.05
      layers: 1
      units: 500
      activation: maxout
      pieces: 5
      output: softmax
      max_norm: 1.9
      output_max_norm: 1.9365
      keep_input: 0.8
      keep_hidden: 0.5
      initial_range: 0.005
    objective:
      kind: plain
    training:
      epochs: 474
      batch: 128
      rate: 0.17
      optimizer: pylearn2
      schedule: linear
      warmup: 0.4
      rate_divisor: 1.0
      final_rate_share: 0.01
      final_rate_epoch: 500
      momentum: 0.5
      final_momentum: 0.65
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
  whitening:
    kind: whitening
    limit: 1000
  rounding:
    kind: rounding
    limit: 1000
    clip: false
  sweep:
    kind: error
    limit: 2000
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
    - textbook
    - exact
    diagnose: false
    per_image: false
    save_examples: false
figures:
  sweep:
    kind: curves
    rows:
    - measurement: sweep
    x: eps
    y:
    - error
    - confidence
    x_label: eps, in whitened space
    logarithmic: false
  examples:
    kind: examples
    label: 0
    clip: false
claims:
  cifar.whitened_std:
    measurement: whitening
    split: train
    read: std
    fitted: false
  cifar.fgsm_error:
    measurement: errors
    gradient: textbook
    read: error
    fitted: false
  cifar.fgsm_confidence:
    measurement: errors
    gradient: textbook
    read: confidence_on_mistakes
    fitted: false
findings:
  cifar-rounding:
    statement: Float32 rounding lowers the FGSM error on CIFAR-10 too.
    evidence:
      textbook:
        measurement: errors
        gradient: textbook
        read: error
        paper: 87.15
      exact:
        measurement: errors
        gradient: exact
        read: error
      images at probability 1:
        measurement: rounding
        gradient: textbook
        read: saturated
    holds_if:
    - value: exact
      above: textbook
      times: 1.0
      by: 3.0
