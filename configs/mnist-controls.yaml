title: "Controls: L1 decay, random signs and uniform noise"
section: 5, 6
models:
  maxout: maxout-batch
  l1:
    base: maxout-batch
    training: {l1: 0.0025}
    quick:
      network: {initial_range: 0.05}  # from the usual start, this decay stops so narrow a net dead
  small-l1:
    base: maxout-batch
    training: {l1: 0.000025}  # not stated; a hundredth, so that training succeeds
  # Each image is replaced by its noisy copy: the paper mentions no mixture for these.
  sign-noise:
    base: maxout-batch
    objective: {kind: noise, distribution: sign, eps: 0.25}
  uniform-noise:
    base: maxout-batch
    objective: {kind: noise, distribution: uniform, eps: 0.25}
measurements:
  errors:
    kind: error
  training-errors:
    kind: error
    models: [maxout, l1, small-l1]
    attacks: none
    split: train
claims:
  l1.train_error: {model: l1, split: train}
  sign_noise.fgsm_error: {model: sign-noise, gradient: textbook}
  sign_noise.fgsm_confidence: {model: sign-noise, gradient: textbook, read: confidence_on_mistakes}
  uniform_noise.fgsm_error: {model: uniform-noise, gradient: textbook}
  uniform_noise.fgsm_confidence:
    {model: uniform-noise, gradient: textbook, read: confidence_on_mistakes}
findings:
  small-l1:
    section: 5
    statement: Smaller L1 decay gives the maxout net nothing.
    evidence:
      plain: {measurement: errors, model: maxout, attack: none}
      small L1: {measurement: errors, model: small-l1, attack: none}
      small L1 under FGSM: {model: small-l1, gradient: exact}
    holds_if:
      - {value: small L1, above: plain, by: -0.12}  # the tolerance on the plain net's error
      - {value: small L1 under FGSM, above: 90}
quick:
  note: "Quick profile: 96 units and 8 epochs."
