# The authors' larger CIFAR-10 net from "Maxout Networks", for which they report 9.45% test error.
data:
  name: cifar10
  # Pixels of padding on each side. Their public config said 8 when the paper was written; the
  # 9.45% net itself had 4.
  augment: 8
network:
  kind: layered
  convolutions:
    - {channels: 96, kernel: 8, pad: 4, pool: 4, max_norm: 0.9, rate_scale: 0.05}
    - {channels: 192, kernel: 8, pad: 3, pool: 4, max_norm: 1.9365, rate_scale: 0.05}
    - {channels: 192, kernel: 5, pad: 3, pool: 2, max_norm: 1.9365, rate_scale: 0.05}
  layers: 1
  units: 500
  pieces: 5
  max_norm: 1.9
  output_max_norm: 1.9365
  keep_input: 0.8
  keep_hidden: 0.5
training:
  epochs: 474
  batch: 128
  rate: 0.17
  final_rate_share: 0.01
  final_rate_epoch: 500
  momentum: 0.5
  final_momentum: 0.65
  final_momentum_epoch: 250
quick:
  # So narrow a net cannot overfit in two epochs: it needs no crops and little dropout. The rest was
  # chosen on 5,000 held-out training images, to learn fast.
  data:
    augment: false
  network:
    convolutions:
      - {channels: 16, kernel: 8, pad: 4, pool: 4, max_norm: 0.9}
      - {channels: 32, kernel: 8, pad: 3, pool: 4, max_norm: 1.9365}
      - {channels: 32, kernel: 5, pad: 3, pool: 2, max_norm: 1.9365}
    units: 100
    keep_input: 1
    keep_hidden: 0.9
    initial_range: 0.05
  training:
    epochs: 2
    batch: 32
    rate: 0.01
    final_rate_epoch: null
    momentum: 0.9
    final_momentum: null
    early_stopping: null
