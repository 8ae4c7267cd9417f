# The authors' MNIST net from "Maxout Networks", as their pylearn2 configs give it.
network:
  kind: layered
  layers: 2
  units: 240
  pieces: 5
  max_norm: 1.9365
  output_max_norm: 1.9365
  keep_input: 0.8
  keep_hidden: 0.5
training:
  epochs: 1000  # a cap on the first stage: four times the authors' best epoch
  batch: 100
  rate: 0.1
  rate_divisor: 1.000004
  momentum: 0.5
  final_momentum: 0.7
  final_momentum_epoch: 250
  precision: float32  # bfloat16 costs a little clean accuracy on a CPU; see docs/choices.md
  early_stopping:
    validation: 10000
    patience: 100
    then: continue
    continue_epochs: 250  # a cap on the second stage: as long again as the authors' first
quick:
  training:
    epochs: 20
    rate: 0.2
    rate_divisor: 1
    final_rate_share: 0
    precision: auto
    early_stopping: null
