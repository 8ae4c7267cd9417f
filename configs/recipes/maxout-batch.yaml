# For experiments that train many nets: `maxout` in the faster precision. Compare these nets with
# each other, and not with a float32 one.
base: maxout
training:
  precision: auto
quick:
  network:
    units: 96
  training:
    epochs: 8
