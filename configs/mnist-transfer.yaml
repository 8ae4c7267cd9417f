title: Examples carry over between models
section: 8
models:
  maxout: maxout
  softmax: softmax
  rbf: rbf
  # Each half holds out a sixth, as the whole does, and starts from weights of its own.
  first-half:
    base: maxout-batch
    data: {images: [0, 30000]}
    training: {early_stopping: {validation: 5000}}
    seed_offset: 1000
    quick: &one-stage {training: {early_stopping: null}}
  second-half:
    base: maxout-batch
    data: {images: [30000, 60000]}
    training: {early_stopping: {validation: 5000}}
    seed_offset: 2000
    quick: *one-stage
measurements:
  agreement:
    kind: agreement
    source: maxout
    models: [maxout, softmax, rbf]
  matrix:
    kind: transfer
  noise:
    kind: error
    models: [first-half, second-half]
    attacks: [none, random-signs]
figures:
  matrix:
    kind: heatmap
    rows: {measurement: matrix, gradient: exact}
    x: source
    x_label: examples made on (exact gradient)
    y: error
claims:
  agreement.softmax_given_maxout_wrong:
    {model: softmax, reference: maxout, given: reference errs, gradient: textbook, read: agreement}
  agreement.rbf_given_maxout_wrong:
    {model: rbf, reference: maxout, given: reference errs, gradient: textbook, read: agreement}
  agreement.softmax_given_both_wrong:
    {model: softmax, reference: maxout, given: both err, gradient: textbook, read: agreement}
  agreement.rbf_given_both_wrong:
    {model: rbf, reference: maxout, given: both err, gradient: textbook, read: agreement}
  agreement.rbf_with_softmax:
    {model: rbf, reference: softmax, given: both err, gradient: textbook, read: agreement}
findings:
  disjoint-data:
    section: 8
    statement: Examples carry over between nets trained on disjoint data.
    evidence:
      first to second: {source: first-half, model: second-half, gradient: exact}
      second to first: {source: second-half, model: first-half, gradient: exact}
      random signs: {model: second-half, attack: random-signs}
    holds_if:
      - {value: first to second, above: 50}
      - {value: second to first, above: 50}
quick:
  note: >-
    Quick profile: 20 epochs for maxout, 3 for the shallow models, and 96 units and 8 epochs for the
    nets on half of the data.
