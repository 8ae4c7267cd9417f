# The net and schedule of Wong, Rice and Kolter, "Fast is better than free" (ICLR 2020), for MNIST.
network:
  kind: module
  source: fgsm_repro.models.convnets:wong
training:
  epochs: 10
  batch: 100
  optimizer: adam
  rate: 0.005
  schedule: one-cycle
  warmup: 0.4
quick:
  data:
    images: [0, 10000]
  training:
    epochs: 3
    rate: 0.003
