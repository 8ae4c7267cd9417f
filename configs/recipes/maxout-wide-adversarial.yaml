# Section 6: the number of epochs is chosen once, on adversarial validation error. Then each seed
# trains for that long on all 60,000 images.
base: maxout-adversarial
network:
  units: 1600
training:
  precision: auto
  early_stopping:
    eps: 0.25
    then: restart
quick:
  network:
    units: 320
  training:
    epochs: 4
    early_stopping:
      validation: 10000
      patience: 2
      eps: 0.25
      then: restart
