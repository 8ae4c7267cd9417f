# Section 5. The paper does not say how it was trained.
data:
  classes: [3, 7]
network:
  kind: linear
training:
  epochs: 100  # the loss is convex; this settles it
  rate: 0.1
  final_rate_share: 0
  momentum: 0.9
  l2: 0.001  # the largest power of ten that cost no validation error
  precision: float32  # a model this small gains nothing from bfloat16
quick:
  training:
    epochs: 10
