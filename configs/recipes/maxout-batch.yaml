# For experiments that train many nets. At paper scale this is `maxout`, and shares its weights.
base: maxout
quick:
  network:
    units: 96
  training:
    epochs: 8
