# These findings go beyond the paper. Their tests were fixed before any of the nets was trained.
# Two models were added later, after a look at histories on training images. `long-step` shows a
# collapse, and has both of the steps that were tried. `pgd-mixed` is there because the first net
# under `pgd` learnt nothing. The finding on it keeps the test that was fixed for `pgd`.
# The evidence of `worst-case` also changed after the first seeds were seen. It now takes PGD on the
# same 200 images, and shows `pgd-mixed` in place of `pgd`. Its margin of 3 points did not change.
title: What does defend a net, if FGSM training does not?
eps: 0.3
seeds: 3
models:
  plain: wong
  paper:  # Half of the loss is on clean images, and half on their unclipped FGSM examples.
    base: wong
    objective: {kind: adversarial, eps: 0.3}
  fgsm-alone:
    base: wong
    objective: &fgsm {kind: adversarial, eps: 0.3, alpha: 0, clip: true}
  random-start:  # This is the method of Wong, Rice and Kolter (2020).
    base: wong
    objective: {<<: *fgsm, start: random, step_size: 0.375}
  long-step:  # Wong, Rice and Kolter warn that too long a step brings the collapse back.
    base: wong
    objective: {<<: *fgsm, start: random}
    vary:
      objective.step_size: [0.45, 0.6]
  n-fgsm:  # This is the method of de Jorge et al. (2022).
    base: wong
    objective: {<<: *fgsm, start: random, clip_start: true, start_range: 2, step_size: 0.3, projection: none}
  pgd:  # This is the method of Madry et al. (2018).
    base: wong
    objective: &madry {<<: *fgsm, start: random, clip_start: true, steps: 40, step_size: 0.01}
    quick: &fewer-steps
      objective: {steps: 5, step_size: 0.1}
  pgd-mixed:  # As in the paper's objective, half of the loss is on clean images.
    base: wong
    objective: {<<: *madry, alpha: 0.5}
    quick: *fewer-steps
measurements:
  errors:
    kind: error
    clip: true
    gradients: exact
  pgd: &pgd  # Wong's released net was measured with these steps, from ten starts, on all test images.
    kind: error
    attacks: pgd
    clip: true
    steps: 50
    step_size: 0.01
    restarts: 2
    limit: 1000
  worst-case:  # PGD is repeated here, so that the two are compared on the same images.
    <<: *pgd
    attacks: [pgd, worst-case]
    limit: 200
  history:
    kind: history
figures:
  errors:
    kind: bars
    rows: [{measurement: errors}, {measurement: pgd}, {measurement: worst-case, attack: worst-case}]
    x: model
    y: error
  collapse:
    kind: curves
    rows: {measurement: history, model: long-step, varied: {objective.step_size: 0.45}, gradient: exact}
    x: epoch
    y: error
  random-starts:
    kind: curves
    rows: {measurement: history, model: random-start, gradient: exact}
    x: epoch
    y: error
findings:
  fgsm-alone-collapses:
    statement: Training on FGSM examples from the clean image resists FGSM, and not PGD.
    evidence:
      FGSM, the paper's objective: &fgsm-error {measurement: errors, attack: fgsm, model: paper}
      PGD, the paper's objective: &pgd-error {measurement: pgd, model: paper}
      FGSM, on examples alone: {<<: *fgsm-error, model: fgsm-alone}
      PGD, on examples alone: {<<: *pgd-error, model: fgsm-alone}
    holds_if:
      - {value: "PGD, the paper's objective", above: "FGSM, the paper's objective", by: 50}
      - {value: "PGD, on examples alone", above: "FGSM, on examples alone", by: 50}
  random-start-defends:
    statement: >-
      With a random start, a net that does not collapse resists PGD about as well as Wong's
      released one, which has 1.50% clean error and 11.62% under PGD.
    evidence:
      clean: {measurement: errors, attack: none, model: random-start, collapsed: false}
      FGSM: {<<: *fgsm-error, model: random-start, collapsed: false}
      PGD: {<<: *pgd-error, model: random-start, collapsed: false}
    holds_if:
      - {value: 16.62, above: PGD}  # The ledger allows five points on an adversarial net's error.
  how-often-it-collapses:
    statement: The share of trainings that collapse, for each method.
    evidence:
      the paper's objective: &share {measurement: history, read: collapse, model: paper}
      FGSM examples alone: {<<: *share, model: fgsm-alone}
      a random start: {<<: *share, model: random-start}
      the same, with a step of 1.5 eps: {<<: *share, model: long-step, varied: {objective.step_size: 0.45}}
      the same, with a step of 2 eps: {<<: *share, model: long-step, varied: {objective.step_size: 0.6}}
      N-FGSM: {<<: *share, model: n-fgsm}
      PGD: {<<: *share, model: pgd}
      PGD with clean images: {<<: *share, model: pgd-mixed}
  n-fgsm-and-pgd-defend:
    statement: N-FGSM and PGD training both resist PGD, and N-FGSM takes a fraction of the time.
    evidence:
      plain: {<<: *pgd-error, model: plain}
      N-FGSM: {<<: *pgd-error, model: n-fgsm}
      PGD: {<<: *pgd-error, model: pgd}
      N-FGSM's training: &time {measurement: history, read: seconds, model: n-fgsm}
      PGD's training: {<<: *time, model: pgd}
    holds_if:
      - {value: 20, above: N-FGSM}
      - {value: 20, above: PGD}
      - {value: PGD's training, above: N-FGSM's training, times: 3}
  pgd-mixed-defends:
    statement: PGD training resists PGD once half of its loss is on clean images.
    evidence:
      clean: {measurement: errors, attack: none, model: pgd-mixed}
      FGSM: {<<: *fgsm-error, model: pgd-mixed}
      PGD: {<<: *pgd-error, model: pgd-mixed}
    holds_if:
      - {value: 20, above: PGD}
  worst-case:
    statement: Even for the nets that resist PGD, a stronger search finds more errors.
    evidence:
      PGD, random start: {measurement: worst-case, attack: pgd, model: random-start, collapsed: false}
      worst case, random start: {measurement: worst-case, attack: worst-case, model: random-start, collapsed: false}
      worst case, N-FGSM: &worst {measurement: worst-case, attack: worst-case, model: n-fgsm}
      PGD, PGD with clean images: {<<: *worst, attack: pgd, model: pgd-mixed}
      worst case, PGD with clean images: {<<: *worst, model: pgd-mixed}
    holds_if:
      - {value: "worst case, random start", above: "PGD, random start", by: 3}
  training-time:
    statement: The time that each method takes to train.
    evidence:
      plain: {<<: *time, model: plain}
      the paper's objective: {<<: *time, model: paper}
      FGSM examples alone: {<<: *time, model: fgsm-alone}
      a random start: {<<: *time, model: random-start}
      N-FGSM: *time
      PGD: {<<: *time, model: pgd}
      PGD with clean images: {<<: *time, model: pgd-mixed}
quick:
  note: "Quick profile: 3 epochs on 10,000 images, with 5 steps in PGD training."
  seeds: 1
  measurements:
    errors: {limit: 1000}
    pgd: {limit: 200}
    worst-case: {limit: 20}
