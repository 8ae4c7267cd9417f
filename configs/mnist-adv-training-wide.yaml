title: Adversarial training of the 1,600-unit net
section: 6
seeds: 5
models:
  maxout: maxout-batch
  wide: maxout-wide
  wide-adversarial: maxout-wide-adversarial
measurements:
  errors:
    kind: error
    models: [wide, wide-adversarial]
    attacks: [none, fgsm, fgsm-predicted, fgsm-clipped]
  pgd:
    kind: error
    models: wide-adversarial
    attacks: pgd
    limit: 2000
  worst-case:
    kind: error
    models: wide-adversarial
    attacks: worst-case
    limit: 1000
  training-errors:
    kind: error
    models: wide-adversarial
    attacks: fgsm
    split: train
  transfer:
    kind: transfer
  locality:
    kind: locality
    models: [wide, wide-adversarial]
figures:
  filters: {kind: filters, models: [wide, wide-adversarial]}
claims:
  wide.clean_error: {model: wide, attack: none}
  wide_adv.clean_error: {model: wide-adversarial, attack: none, fitted: true}
  wide_adv.fgsm_error: &fgsm
    {measurement: errors, model: wide-adversarial, attack: fgsm, gradient: textbook, fitted: true}
  wide_adv.fgsm_confidence: {<<: *fgsm, read: confidence_on_mistakes}
  # The plain net's width is not stated. The paper compares with the 240-unit net's 89.4%.
  transfer.plain_to_adv: {source: maxout, model: wide-adversarial, gradient: textbook, fitted: true}
  transfer.adv_to_plain: {source: wide-adversarial, model: maxout, gradient: textbook, fitted: true}
findings:
  transfer-with-the-wide-plain-net:
    section: 6
    statement: The transfer claims, with the 1,600-unit net as the plain one.
    evidence:
      plain to adversarial: {source: wide, model: wide-adversarial, gradient: textbook, paper: 19.6}
      adversarial to plain: {source: wide-adversarial, model: wide, gradient: textbook, paper: 40.9}
  wide-net-fits:
    section: 6
    statement: The wide net reaches zero error on its adversarial training images.
    evidence:
      FGSM error on the training set: {measurement: training-errors, gradient: exact}
    holds_if:
      - {value: 0.05, above: FGSM error on the training set}  # the ledger's tolerance on a zero
  local-wide-filters:
    section: 6
    statement: The wide net's filters are more local after adversarial training.
    evidence:
      plain: {model: wide, measurement: locality, read: locality}
      adversarial: {model: wide-adversarial, measurement: locality, read: locality}
    holds_if:
      - {value: adversarial, above: plain}
quick:
  note: >-
    Quick profile: the wide nets have 320 units and train for 3 or 4 epochs, and the 240-unit net
    has 96 and trains for 8.
  measurements:
    transfer: {limit: 2000}
    pgd: {limit: 500}
    worst-case: {limit: 100}
    training-errors: {limit: 2000}
