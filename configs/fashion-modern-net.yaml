# These findings go beyond the paper. Their tests were fixed before any of the nets was trained, and
# follow those of the MNIST experiments.
title: Do the paper's conclusions hold for a residual net on Fashion-MNIST?
eps: 0.1
seeds: 3
models:
  resnet: fashion-resnet
  second:  # This is the same recipe from other seeds, for examples to carry over to.
    base: fashion-resnet
    seed_offset: 1000
  adversarial:
    base: fashion-resnet
    objective: {kind: adversarial, eps: 0.1}
  noise:
    base: fashion-resnet
    objective: {kind: noise, distribution: sign, eps: 0.1}
  softmax:
    base: softmax
    data: {name: fashion-mnist}
    training: {epochs: 5}
    quick:
      training: {epochs: 1}
measurements:
  clean:
    kind: error
    attacks: none
  errors:
    kind: error
    models: [resnet, adversarial, noise]
    attacks: [fgsm, fgsm-shuffled, random-signs]
    gradients: exact
    limit: 2000
  pgd:
    kind: error
    models: adversarial
    attacks: pgd
    limit: 500
  sweep:
    kind: error
    models: resnet
    attacks: [fgsm, random-signs]
    gradients: exact
    eps: [0, 0.01, 0.02, 0.05, 0.1, 0.2]
    limit: 1000
  contiguity:
    kind: contiguity
    models: resnet
    eps: [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1]
    limit: 1000
  agreement:
    kind: agreement
    source: resnet
    models: [resnet, second]
    limit: 2000
  transfer:
    kind: transfer
    sources: resnet
    models: [second, softmax]
    limit: 2000
  rubbish:
    kind: rubbish
    models: resnet
    count: 2000
figures:
  sweep: {kind: curves, rows: {measurement: sweep}, x: eps, y: [error, confidence]}
  trace: {kind: trace, models: resnet, label: 4, eps: 1}
findings:
  modern-fgsm:
    statement: One gradient sign step fools the residual net, and random signs of that size do not.
    evidence:
      clean: &clean {measurement: clean, model: resnet}
      FGSM: &fgsm {measurement: errors, model: resnet, attack: fgsm}
      random signs: &random {measurement: errors, model: resnet, attack: random-signs}
    holds_if:
      - {value: FGSM, above: 80}
      - {value: FGSM, above: random signs, times: 2}
  modern-contiguous:
    statement: The residual net's adversarial regions are contiguous in eps.
    evidence:
      stay wrong up to eps 1: {measurement: contiguity, gradient: exact, read: stay_wrong}
    holds_if:
      - {value: stay wrong up to eps 1, above: 90}
  modern-shuffled:
    statement: One image's perturbation fools the residual net on other images.
    evidence:
      another image's: {<<: *fgsm, attack: fgsm-shuffled}
      random signs: *random
    holds_if:
      - {value: another image's, above: random signs, times: 2}
  modern-transfer:
    statement: The residual net's examples carry over to a second one, which often names the same class.
    evidence:
      second net: {measurement: transfer, model: second, gradient: exact}
      softmax regression: {measurement: transfer, model: softmax, gradient: exact}
      same class where both err: {given: both err, gradient: exact, read: agreement}
    holds_if:
      - {value: second net, above: 50}
      - {value: same class where both err, above: 50}
  modern-regularises:
    statement: Adversarial training lowers the residual net's clean error.
    evidence:
      plain: *clean
      adversarial: {<<: *clean, model: adversarial}
    holds_if:
      - {value: plain, above: adversarial}
  modern-resists:
    statement: Adversarial training makes the residual net resist FGSM, and training on noise does not.
    evidence:
      plain: *fgsm
      adversarial: {<<: *fgsm, model: adversarial}
      noise: {<<: *fgsm, model: noise}
      adversarial, under PGD: {measurement: pgd}
    holds_if:
      - {value: plain, above: adversarial, times: 2}
      - {value: noise, above: adversarial, times: 2}
  modern-rubbish:
    statement: The residual net gives noise a confident class.
    evidence:
      rubbish error: {attack: rubbish}
    holds_if:
      - {value: rubbish error, above: 50}
quick:
  note: "Quick profile: 2 epochs on 3,000 images."
  seeds: 1
  measurements:
    clean: {limit: 2000}
    errors: {limit: 500}
    pgd: {limit: 100}
    sweep: {limit: 200}
    contiguity: {limit: 200}
    agreement: {limit: 500}
    transfer: {limit: 500}
