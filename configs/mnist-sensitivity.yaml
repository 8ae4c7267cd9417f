# The paper does not say how its shallow models were trained, how its training examples were made, nor
# whether the nets of its appendix went on to all 60,000 images. This varies those choices.
title: How the numbers depend on what the paper leaves open
section: 4, 5, 6, 7, 8, A
models:
  # All the deep nets here share one precision, so the plain one is not mnist-maxout's float32 net.
  maxout: {base: maxout, training: {precision: auto}}
  maxout-first-stage: {base: maxout, training: {precision: auto, early_stopping: {then: stop}}}
  sigmoid: {base: maxout-batch, network: {output: sigmoid}}
  sigmoid-first-stage:
    {base: maxout-batch, network: {output: sigmoid}, training: {early_stopping: {then: stop}}}
  adversarial: {base: maxout-batch, objective: {kind: adversarial, eps: 0.25}}
  adversarial-dropout: {base: maxout-batch, objective: {kind: adversarial, eps: 0.25, dropout: true}}
  adversarial-textbook:
    {base: maxout-batch, objective: {kind: adversarial, eps: 0.25, gradient: textbook}}
  logistic-l2-0: {base: logistic, training: {l2: 0}}
  logistic: logistic
  logistic-l2-0.01: {base: logistic, training: {l2: 0.01}}
  softmax-l2-0: {base: softmax, training: {l2: 0}}
  softmax-l2-0.001: {base: softmax, training: {l2: 0.001}}
  softmax: softmax
  softmax-l2-0.03: {base: softmax, training: {l2: 0.03}}
  rbf: rbf
  rbf-unfitted: {base: rbf, network: {initial_precision: 0.03}, training: {rate: 3}}
  rbf-rate-3: {base: rbf, training: {rate: 3}}
  rbf-broad: {base: rbf, network: {initial_precision: 0.03}}
measurements:
  errors:
    kind: error
  rubbish:
    kind: rubbish
    models:
      - maxout
      - maxout-first-stage
      - sigmoid
      - sigmoid-first-stage
      - softmax-l2-0
      - softmax-l2-0.001
      - softmax
      - softmax-l2-0.03
  agreement:
    kind: agreement
    source: maxout
    models: [maxout, softmax-l2-0, softmax-l2-0.001, softmax, rbf, rbf-unfitted]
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
        {attack: fgsm, gradient: textbook, read: confidence_on_mistakes, model: softmax-l2-0, paper: 79.3}
      "0.001": {<<: *sure, model: softmax-l2-0.001}
      0.006 (ours, fitted): {<<: *sure, model: softmax}
      "0.03": {<<: *sure, model: softmax-l2-0.03}
  softmax-rubbish:
    section: A
    statement: Softmax regression's rubbish error, by L2 decay.
    evidence:
      none: {attack: rubbish, model: softmax-l2-0, paper: 59.8}
      "0.001": {attack: rubbish, model: softmax-l2-0.001, paper: 59.8}
      0.006 (ours, fitted): {attack: rubbish, model: softmax, paper: 59.8}
      "0.03": {attack: rubbish, model: softmax-l2-0.03, paper: 59.8}
  rbf-error:
    section: 7
    statement: The RBF net's FGSM error, by its rate and starting precision.
    evidence:
      0.3 and 0.08 (ours, fitted): &fooled {attack: fgsm, gradient: textbook, model: rbf, paper: 55.4}
      3 and 0.03 (best on validation data): {<<: *fooled, model: rbf-unfitted}
      3 and 0.08: {<<: *fooled, model: rbf-rate-3}
      0.3 and 0.03: {<<: *fooled, model: rbf-broad}
  rbf-mistakes:
    section: 7
    statement: The RBF net's confidence on its FGSM mistakes, by the same two.
    evidence:
      0.3 and 0.08 (ours, fitted): &unsure {<<: *fooled, read: confidence_on_mistakes, paper: 1.2}
      3 and 0.03 (best on validation data): {<<: *unsure, model: rbf-unfitted}
      3 and 0.08: {<<: *unsure, model: rbf-rate-3}
      0.3 and 0.03: {<<: *unsure, model: rbf-broad}
  rbf-confidence:
    section: 7
    statement: The RBF net's confidence on clean images, by the same two.
    evidence:
      0.3 and 0.08 (ours, fitted): &clean {attack: none, read: confidence, model: rbf, paper: 60.6}
      3 and 0.03 (best on validation data): {<<: *clean, model: rbf-unfitted}
      3 and 0.08: {<<: *clean, model: rbf-rate-3}
      0.3 and 0.03: {<<: *clean, model: rbf-broad}
  softmax-agreement:
    section: 8
    statement: How often softmax regression names maxout's class where maxout errs, by L2 decay.
    evidence:
      none: &follows
        model: softmax-l2-0
        reference: maxout
        given: reference errs
        gradient: textbook
        read: agreement
        paper: 54.6
      "0.001": {<<: *follows, model: softmax-l2-0.001}
      0.006 (ours): {<<: *follows, model: softmax}
  rbf-agreement:
    section: 8
    statement: How often the RBF net names another model's class where both err, by its training.
    evidence:
      maxout's, ours: &both {<<: *follows, model: rbf, given: both err, paper: 54.3}
      maxout's, best on validation data: {<<: *both, model: rbf-unfitted}
      softmax's, ours: {<<: *both, reference: softmax, paper: 53.6}
      softmax's, best on validation data: {<<: *both, model: rbf-unfitted, reference: softmax, paper: 53.6}
  adversarial-clean:
    section: 6
    statement: The adversarial 240-unit net's clean error, by how its training examples are made.
    evidence:
      no dropout: {attack: none, model: adversarial, paper: 0.84}
      with dropout: {attack: none, model: adversarial-dropout, paper: 0.84}
      textbook gradient: {attack: none, model: adversarial-textbook, paper: 0.84}
  adversarial-error:
    section: 6
    statement: Its FGSM error, by the same. The paper's number is for 1,600 units.
    evidence:
      no dropout: &trained {attack: fgsm, gradient: textbook, model: adversarial, paper: 17.9}
      with dropout: {<<: *trained, model: adversarial-dropout}
      textbook gradient: {<<: *trained, model: adversarial-textbook}
  adversarial-transfer:
    section: 6
    statement: Transfer between it and the plain net, by the same. The paper's is for 1,600 units.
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
