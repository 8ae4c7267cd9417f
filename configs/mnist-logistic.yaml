title: Logistic regression, 3 against 7; Figure 2
section: 5
models:
  logistic: logistic
  adversarial:
    base: logistic
    objective: {kind: closed-form, eps: 0.25}
    training: {rate: 0.01}  # the kink at w = 0 needs small steps
  l1:
    base: logistic
    training: {rate: 0.01, l1: 0.25}  # the paper's comparison: the coefficient is eps
measurements:
  errors:
    kind: error
    attacks: [none, fgsm, fgsm-clipped, pgd]
figures:
  figure-2: {kind: weights, models: logistic}
claims:
  logistic.clean_error: {model: logistic, attack: none}
  logistic.fgsm_error: {model: logistic, attack: fgsm, gradient: textbook}
findings:
  fgsm-is-worst-case:
    section: 5
    statement: FGSM is the worst case for logistic regression.
    evidence:
      FGSM: {model: logistic, attack: fgsm, gradient: exact}
      PGD: {model: logistic, attack: pgd}
      FGSM after adversarial training: {model: adversarial, attack: fgsm, gradient: exact}
      PGD after adversarial training: {model: adversarial, attack: pgd}
    holds_if:
      - {value: FGSM, above: PGD, by: -0.01}
      - {value: FGSM after adversarial training, above: PGD after adversarial training, by: -0.01}
  l1-is-harsher:
    section: 5
    statement: L1 decay is harsher than adversarial training of the same size.
    evidence:
      plain: {model: logistic, attack: none}
      adversarial: {model: adversarial, attack: none}
      L1: {model: l1, attack: none}
    holds_if:
      - {value: L1, above: adversarial}
quick:
  note: "Quick profile: 10 epochs."
