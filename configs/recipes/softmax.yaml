# Section 4. The paper does not say how it was trained.
network:
  kind: linear
training:
  epochs: 30  # the loss is convex; this settles it
  rate: 0.1
  final_rate_share: 0
  momentum: 0.9
  # Fitted: chosen to meet the paper's confidence and rubbish figures, which pin it down. Validation
  # error would choose none at all. mnist-sensitivity has the other values.
  l2: 0.006
  precision: float32  # a model this small gains nothing from bfloat16
quick:
  training:
    epochs: 3
