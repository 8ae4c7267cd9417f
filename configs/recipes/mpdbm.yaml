# Goodfellow, Mirza, Courville and Bengio (NIPS 2013), as pylearn2's demo gives it. That demo may
# not be the model that the paper attacked.
network:
  kind: mpdbm
  units: [2087, 3200]
  passes: 14
  max_norms: [1.809978, 2.666304, 5.175683]
  initial_biases: [-0.710467, -0.393587]
  initial_nonzero: [15, 23]
  initial_range: 0.006388
objective:
  kind: multi-prediction
  masked: 0.5
training:
  epochs: 1000  # a cap, past the end of the rate's decay
  rate: 15.146493
  final_rate_share: 0.020379
  final_rate_epoch: 868
  momentum: 0.5
  final_momentum: 0.732716
  final_momentum_epoch: 2
  early_stopping:
    validation: 10000
    patience: 100
    then: continue  # as in the authors' sup_inpaint_29_continued.yaml
    hold_rate: true
quick:
  network:
    units: [256, 256]
    passes: 5
  training:
    epochs: 8
    rate: 45  # a lower validation error than the demo's rate, in so few epochs
    final_rate_epoch: 8
    early_stopping: null
