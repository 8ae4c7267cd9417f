title: Adversarial training of the 240-unit net; Figure 3
section: 6
models:
  maxout: maxout
  adversarial: maxout-adversarial
measurements:
  errors:
    kind: error
    attacks: [none, fgsm, fgsm-predicted, fgsm-clipped, pgd]
  worst-case:
    kind: error
    models: adversarial
    attacks: worst-case
    limit: 1000
  training-errors:
    kind: error
    models: adversarial
    attacks: fgsm
    split: train
  transfer:
    kind: transfer
  locality:
    kind: locality
figures:
  figure-3: {kind: filters}
claims:
  adv.clean_error: {model: adversarial, measurement: errors, attack: none, fitted: true}
findings:
  beside-the-wide-net:
    section: 6
    statement: The paper's 17.9% is for its 1,600-unit net, so this net gets no verdict on it.
    evidence:
      textbook FGSM: {measurement: errors, model: adversarial, attack: fgsm, gradient: textbook, paper: 17.9}
      exact FGSM: {measurement: errors, model: adversarial, attack: fgsm, gradient: exact}
  pgd:
    statement: FGSM training hides its gradients, and PGD still breaks the net.
    evidence:
      FGSM: {measurement: errors, model: adversarial, attack: fgsm, gradient: exact}
      predicted-label FGSM: {model: adversarial, attack: fgsm-predicted, gradient: exact}
      clipped FGSM: {model: adversarial, attack: fgsm-clipped, gradient: exact}
      PGD: {model: adversarial, attack: pgd}
      worst case: {measurement: worst-case}
    holds_if:
      - {value: PGD, above: FGSM, by: 50}
  narrow-net-underfits:
    section: 6
    statement: The 240-unit net never reaches zero error on its adversarial training images.
    evidence:
      FGSM error on the training set: {measurement: training-errors, gradient: exact}
    holds_if:
      - {value: FGSM error on the training set, above: 0.05}  # the ledger's tolerance on a zero
  local-filters:
    section: 6
    statement: Adversarially trained filters are more local.
    evidence:
      plain: {model: maxout, measurement: locality, read: locality}
      adversarial: {model: adversarial, measurement: locality, read: locality}
    holds_if:
      - {value: adversarial, above: plain}
quick:
  note: "Quick profile: 20 epochs on all 60,000 images, with no early stopping."
  measurements:
    training-errors: {limit: 10000}
    worst-case: {limit: 200}
