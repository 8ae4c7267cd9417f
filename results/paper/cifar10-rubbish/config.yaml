name: cifar10-rubbish
title: Rubbish and fooling images; Figure 5
section: A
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
  rubbish:
    kind: rubbish
    count: 1000
    shares: true
    groups:
      absent:
      - airplane
      - automobile
      - horse
      - ship
      - truck
    clip: false
  fooling:
    kind: fooling
    count: 1000
    clip: false
  other-steps:
    kind: fooling
    count: 200
    eps:
    - 0.025
    - 0.05
    - 0.25
    - 0.5
    clip: false
figures:
  figure-5:
    kind: fooling
    label: 0
    clip: false
  classes:
    kind: bars
    rows:
    - attack: rubbish-share
    x: label
    y:
    - share
    x_label: class given to noise ("absent" sums the five that the paper never saw)
    logarithmic: false
claims:
  cifar_rubbish.error:
    attack: rubbish
    read: error
    fitted: false
  cifar_rubbish.confidence:
    attack: rubbish
    read: confidence_on_mistakes
    fitted: false
  cifar_rubbish.share_of_frogs:
    label: frog
    read: share
    fitted: false
  cifar_rubbish.share_of_absent:
    label: absent
    read: share
    fitted: false
  fooling.mean_success:
    measurement: fooling
    label: mean
    read: success
    fitted: false
  fooling.airplane_success:
    measurement: fooling
    label: airplane
    read: success
    fitted: false
  fooling.frog_success:
    measurement: fooling
    label: frog
    read: success
    fitted: false
  fooling.truck_success:
    measurement: fooling
    label: truck
    read: success
    fitted: false
findings: {}
