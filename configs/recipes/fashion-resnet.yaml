# A small residual net with batch norm, sized so that two cores train it in about a minute.
data:
  name: fashion-mnist
network:
  kind: module
  source: fgsm_repro.models.convnets:resnet
  options: {channels: 1, widths: [16, 32, 64], blocks: 1, first_stride: 2}
training:
  epochs: 5
  batch: 100
  optimizer: adamw
  rate: 0.005
  schedule: one-cycle
  l2: 0.01
quick:
  data:
    images: [0, 3000]
  training:
    epochs: 2
