title: Confident classes on Gaussian noise
section: A
models:
  maxout: maxout
  sigmoid:
    base: maxout-batch
    network: {output: sigmoid}
  softmax: softmax
  rbf: rbf
  trained:
    base: maxout-batch
    objective: {kind: rubbish, alpha: 0.5}  # not stated; as in adversarial training
  untrained: maxout-batch  # the same net and precision, with no rubbish in its training
measurements:
  rubbish:
    kind: rubbish
    models: [sigmoid, softmax, rbf, trained]
  classes:
    kind: rubbish
    models: maxout
    shares: true
  errors:
    kind: error
    attacks: none
  fooling:
    kind: fooling
    models: trained
figures:
  classes:
    kind: bars
    rows: {attack: rubbish-share}
    x: label
    x_label: class given to noise
    y: share
claims:
  rubbish.maxout_error: {model: maxout, attack: rubbish}
  rubbish.maxout_confidence: {model: maxout, attack: rubbish, read: confidence_on_mistakes}
  rubbish.sigmoid_error: {model: sigmoid, attack: rubbish}
  rubbish.sigmoid_confidence: {model: sigmoid, attack: rubbish, read: confidence_on_mistakes}
  rubbish.softmax_error: {model: softmax, attack: rubbish, fitted: true}
  rubbish.softmax_confidence:
    {model: softmax, attack: rubbish, read: confidence_on_mistakes, fitted: true}
  rubbish.rbf_error: {model: rbf, attack: rubbish}
  rubbish.share_of_fives: {label: 5, read: share}
  rubbish.share_of_eights: {label: 8, read: share}
  rubbish.trained_error: {model: trained, attack: rubbish}
findings:
  rubbish-training-is-free:
    section: A
    statement: Training against rubbish neither loses nor gains clean accuracy.
    evidence:
      without: {model: untrained, attack: none}
      with: {model: trained, attack: none}
    holds_if:  # within the tolerance on the plain net's error
      - {value: with, above: without, by: -0.12}
      - {value: without, above: with, by: -0.12}
  rubbish-training-is-fooled:
    section: A
    statement: One sign step from noise still fools the net that was trained against rubbish.
    evidence:
      mean success: {measurement: fooling, label: mean, read: success}
    holds_if:
      - {value: mean success, above: 50}
quick:
  note: >-
    Quick profile: 20 epochs for maxout, 3 for the shallow models, and 96 units and 8 epochs for the
    other nets.
