title: The shallow RBF net
section: 7
models:
  rbf: rbf
measurements:
  errors:
    kind: error
    attacks: [none, fgsm, fgsm-clipped]
claims:
  rbf.fgsm_error: {attack: fgsm, gradient: textbook}
  rbf.fgsm_confidence: {attack: fgsm, gradient: textbook, read: confidence_on_mistakes}
  rbf.clean_confidence: {attack: none, read: confidence}
quick:
  note: "Quick profile: 3 epochs."
