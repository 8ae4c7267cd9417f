title: An ensemble of twelve maxout nets
section: 9
models:
  ensemble:
    base: maxout-batch
    members: 12
    average: probabilities  # not stated; the usual meaning of an ensemble's prediction
  mean-logits:
    base: maxout-batch
    members: 12
    average: logits
  member:
    base: maxout-batch
    seed_stride: 12  # the ensemble's first member, for any seed
measurements:
  errors:
    kind: error
  through-one-member:
    kind: transfer
    sources: member
    models: [ensemble, mean-logits]
claims:
  ensemble.fgsm_error: {model: ensemble, attack: fgsm, gradient: textbook}
  ensemble.member_fgsm_error: {model: ensemble, source: member, gradient: textbook}
findings:
  mean-logits:
    section: 9
    statement: The ensemble claims, when the logits are averaged.
    evidence:
      against all: {model: mean-logits, attack: fgsm, gradient: textbook, paper: 91.1}
      against one: {model: mean-logits, source: member, gradient: textbook, paper: 87.9}
quick:
  note: "Quick profile: 96 units and 8 epochs."
