title: The shallow RBF net
section: 7
models:
  rbf: rbf
measurements:
  errors:
    kind: error
    attacks: [none, fgsm, fgsm-clipped]
claims:
  rbf.fgsm_error: {attack: fgsm, gradient: textbook, fitted: true}
  rbf.fgsm_confidence:
    {attack: fgsm, gradient: textbook, read: confidence_on_mistakes, fitted: true}
  rbf.clean_confidence: {attack: none, read: confidence, fitted: true}
quick:
  note: "Quick profile: 3 epochs."
