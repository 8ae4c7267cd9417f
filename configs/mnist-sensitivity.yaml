# The paper does not say how its shallow models were trained, how its training examples were made, nor
# whether the nets of its appendix went on to all 60,000 images. This varies those choices.
title: How the numbers depend on what the paper leaves open
section: 4, 5, 6, 7, 8, A
models:
  # All the deep nets here share one precision, so the plain one is not mnist-maxout's float32 net.
  maxout: {base: maxout, training: {precision: auto}}
  maxout-first-stage:
    base: maxout
    training: {precision: auto, early_stopping: {then: stop}}
    quick: &one-stage {training: {early_stopping: null}}
  sigmoid: {base: maxout-batch, network: {output: sigmoid}}
  sigmoid-first-stage:
    base: maxout-batch
    network: {output: sigmoid}
    training: {early_stopping: {then: stop}}
    quick: *one-stage
  adversarial: {base: maxout-batch, objective: {kind: adversarial, eps: 0.25}}
  adversarial-dropout: {base: maxout-batch, objective: {kind: adversarial, eps: 0.25, dropout: true}}
  adversarial-textbook:
    {base: maxout-batch, objective: {kind: adversarial, eps: 0.25, gradient: textbook}}
  logistic: {base: logistic, vary: {training.l2: [0, 0.001, 0.01]}}
  softmax: {base: softmax, vary: {training.l2: [0, 0.001, 0.006, 0.03]}}
  rbf: {base: rbf, vary: {training.rate: [0.3, 3], network.initial_precision: [0.08, 0.03]}}
measurements:
  errors:
    kind: error
  rubbish:
    kind: rubbish
    models: [maxout, maxout-first-stage, sigmoid, sigmoid-first-stage, softmax]
  agreement:
    kind: agreement
    source: maxout
    models: [maxout, softmax, rbf]
  transfer:
    kind: transfer
    sources: &pairs [maxout, adversarial, adversarial-dropout, adversarial-textbook]
    models: *pairs
findings:
  softmax-confidence:
    section: 4
    statement: Softmax regression's confidence on its FGSM mistakes, by L2 decay.
    evidence:
      none: &sure
        model: softmax
        varied: &none {training.l2: 0}
        attack: fgsm
        gradient: textbook
        read: confidence_on_mistakes
        paper: 79.3
      "0.001": {<<: *sure, varied: &little {training.l2: 0.001}}
      0.006 (ours, fitted): {<<: *sure, varied: &our-decay {training.l2: 0.006}}
      "0.03": {<<: *sure, varied: &much {training.l2: 0.03}}
  softmax-rubbish:
    section: A
    statement: Softmax regression's rubbish error, by L2 decay.
    evidence:
      none: &noise {attack: rubbish, model: softmax, varied: *none, paper: 59.8}
      "0.001": {<<: *noise, varied: *little}
      0.006 (ours, fitted): {<<: *noise, varied: *our-decay}
      "0.03": {<<: *noise, varied: *much}
  rbf-error:
    section: 7
    statement: The RBF net's FGSM error, by its rate and starting precision.
    evidence:
      0.3 and 0.08 (ours, fitted): &fooled
        model: rbf
        varied: &our-rbf {training.rate: 0.3, network.initial_precision: 0.08}
        attack: fgsm
        gradient: textbook
        paper: 55.4
      3 and 0.03 (best on validation data):
        {<<: *fooled, varied: &unfitted {training.rate: 3, network.initial_precision: 0.03}}
      3 and 0.08: {<<: *fooled, varied: &fast {training.rate: 3, network.initial_precision: 0.08}}
      0.3 and 0.03:
        {<<: *fooled, varied: &broad {training.rate: 0.3, network.initial_precision: 0.03}}
  rbf-mistakes:
    section: 7
    statement: The RBF net's confidence on its FGSM mistakes, by its rate and starting precision.
    evidence:
      0.3 and 0.08 (ours, fitted): &unsure {<<: *fooled, read: confidence_on_mistakes, paper: 1.2}
      3 and 0.03 (best on validation data): {<<: *unsure, varied: *unfitted}
      3 and 0.08: {<<: *unsure, varied: *fast}
      0.3 and 0.03: {<<: *unsure, varied: *broad}
  rbf-confidence:
    section: 7
    statement: The RBF net's confidence on clean images, by its rate and starting precision.
    evidence:
      0.3 and 0.08 (ours, fitted): &clean
        {attack: none, read: confidence, model: rbf, varied: *our-rbf, paper: 60.6}
      3 and 0.03 (best on validation data): {<<: *clean, varied: *unfitted}
      3 and 0.08: {<<: *clean, varied: *fast}
      0.3 and 0.03: {<<: *clean, varied: *broad}
  softmax-agreement:
    section: 8
    statement: How often softmax regression names maxout's class where maxout errs, by L2 decay.
    evidence:
      none: &follows
        model: softmax
        varied: *none
        reference: maxout
        given: reference errs
        gradient: textbook
        read: agreement
        paper: 54.6
      "0.001": {<<: *follows, varied: *little}
      0.006 (ours): {<<: *follows, varied: *our-decay}
  rbf-agreement:
    section: 8
    statement: How often the RBF net names another model's class where both err, by its training.
    evidence:
      maxout's, ours: &both
        {<<: *follows, model: rbf, varied: *our-rbf, given: both err, paper: 54.3}
      maxout's, best on validation data: {<<: *both, varied: *unfitted}
      softmax's, ours: &shallow
        {<<: *both, reference: softmax, reference_varied: *our-decay, paper: 53.6}
      softmax's, best on validation data: {<<: *shallow, varied: *unfitted}
  adversarial-clean:
    section: 6
    statement: The adversarial 240-unit net's clean error, by how its training examples are made.
    evidence:
      no dropout: {attack: none, model: adversarial, paper: 0.84}
      with dropout: {attack: none, model: adversarial-dropout, paper: 0.84}
      textbook gradient: {attack: none, model: adversarial-textbook, paper: 0.84}
  adversarial-error:
    section: 6
    statement: The adversarial 240-unit net's FGSM error, by how its examples are made. The paper's number is for 1,600 units.
    evidence:
      no dropout: &trained {attack: fgsm, gradient: textbook, model: adversarial, paper: 17.9}
      with dropout: {<<: *trained, model: adversarial-dropout}
      textbook gradient: {<<: *trained, model: adversarial-textbook}
  adversarial-transfer:
    section: 6
    statement: Transfer between the adversarial and the plain net, by how the examples are made. The paper's is for 1,600 units.
    evidence:
      from plain; no dropout: &to
        {measurement: transfer, gradient: textbook, source: maxout, model: adversarial, paper: 19.6}
      from plain; with dropout: {<<: *to, model: adversarial-dropout}
      from plain; textbook gradient: {<<: *to, model: adversarial-textbook}
      to plain; no dropout: &from {<<: *to, source: adversarial, model: maxout, paper: 40.9}
      to plain; with dropout: {<<: *from, source: adversarial-dropout}
      to plain; textbook gradient: {<<: *from, source: adversarial-textbook}
  sigmoid-rubbish:
    section: A
    statement: Rubbish on the net with sigmoid outputs, by where its training stops.
    evidence:
      error after both stages (ours): &rubbish {attack: rubbish, model: sigmoid, paper: 68}
      error after the first: {<<: *rubbish, model: sigmoid-first-stage}
      confidence after both stages (ours): &claimed
        {<<: *rubbish, read: confidence_on_mistakes, paper: 87.9}
      confidence after the first: {<<: *claimed, model: sigmoid-first-stage}
quick:
  note: >-
    Quick profile: 20 epochs for maxout, 96 units and 8 epochs for the sigmoid and adversarial nets,
    all in one stage, 10 epochs for logistic regression and 3 for the others.
  measurements:
    transfer: {limit: 2000}
