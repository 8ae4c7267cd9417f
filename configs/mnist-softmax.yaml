title: FGSM on softmax regression
section: 4
models:
  softmax: softmax
measurements:
  errors:
    kind: error
    attacks: [none, fgsm, fgsm-clipped]
claims:
  softmax.fgsm_error: {attack: fgsm, gradient: textbook, fitted: true}
  softmax.fgsm_confidence:
    {attack: fgsm, gradient: textbook, read: confidence_on_mistakes, fitted: true}
quick:
  note: "Quick profile: 3 epochs."
