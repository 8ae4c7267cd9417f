title: FGSM on the 240-unit maxout net
section: 4, 6
models:
  maxout: maxout
measurements:
  errors:
    kind: error
    attacks: [none, fgsm, fgsm-clipped]
  rounding:
    kind: rounding
claims:
  maxout.clean_error: {attack: none}
  maxout.fgsm_error: {attack: fgsm, gradient: textbook}
  maxout.fgsm_confidence: {attack: fgsm, gradient: textbook, read: confidence_on_mistakes}
findings:
  rounding:
    statement: Float32 rounding in the textbook gradient hides most of the remaining errors.
    evidence:
      textbook: {attack: fgsm, gradient: textbook, paper: 89.4}
      textbook in float64: {measurement: rounding, gradient: textbook-float64}
      exact: {attack: fgsm, gradient: exact}
      images at probability 1: {measurement: rounding, gradient: textbook, read: saturated}
      wrong signs: {measurement: rounding, gradient: textbook, read: wrong_signs}
    holds_if:
      - {value: exact, above: textbook, by: 5}
      - {value: exact, above: 99}
quick:
  note: "Quick profile: 20 epochs on all 60,000 images, with no early stopping."
  measurements:
    rounding: {limit: 1000}
