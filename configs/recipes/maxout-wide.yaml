# Section 6.
base: maxout
network:
  units: 1600
training:
  precision: auto
quick:
  network:
    units: 320
  training:
    epochs: 3
