title: The multi-prediction deep Boltzmann machine
section: 9
models:
  mpdbm: mpdbm
measurements:
  errors:
    kind: error
    attacks: [none, fgsm, fgsm-clipped]
claims:
  mpdbm.clean_error: {attack: none}
  mpdbm.fgsm_error: {attack: fgsm, gradient: textbook}
quick:
  note: "Quick profile: two layers of 256 units, 5 mean-field passes and 8 epochs."
