# Section 7. The paper does not say how it was trained.
network:
  kind: rbf
  initial_precision: 0.03  # the lowest validation loss of 0.002, 0.01 and 0.03
training:
  epochs: 30  # validation error has levelled off by then
  rate: 3  # the lowest validation error of 0.3, 1, 3 and 10
  final_rate_share: 0
  momentum: 0.9
  precision: float32  # distances are small differences of large terms
quick:
  training:
    epochs: 3
