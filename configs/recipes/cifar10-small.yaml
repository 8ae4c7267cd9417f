# The authors' smaller CIFAR-10 net, for which they report 12.93% test error.
base: cifar10-large
data:
  augment: false
network:
  convolutions:
    - {channels: 48, kernel: 8, pad: 4, pool: 4, max_norm: 0.9, rate_scale: 0.05}
    - {channels: 128, kernel: 8, pad: 3, pool: 4, max_norm: 1.9365, rate_scale: 0.05}
    - {channels: 128, kernel: 5, pad: 3, pool: 2, max_norm: 1.9365, rate_scale: 0.05}
  units: 240
training:
  epochs: 1000  # a cap, as for MNIST
  rate: 0.1
  final_rate_epoch: 250
  final_momentum: 0.6
  early_stopping:
    validation: 10000
    patience: 100  # as in pylearn2's cifar10_old_small.yaml
    then: continue
