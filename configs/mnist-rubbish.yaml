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
quick:
  note: >-
    Quick profile: 20 epochs for maxout, 3 for the shallow models, and 96 units and 8 epochs for the
    sigmoid net and the net trained against rubbish.
