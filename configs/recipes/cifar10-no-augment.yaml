# The authors' larger net with no crops or flips (pylearn2's cifar10_no_aug.yaml), for which they
# report 11.62% test error.
base: cifar10-large
data:
  augment: false
training:
  epochs: 785
  final_momentum: 0.6
