# The paper does not say how its shallow models were trained. This varies those choices.
title: How the shallow models' numbers depend on what the paper leaves open
section: 4, 5, 7, 8, A
models:
  maxout: maxout
  logistic-l2-0: {base: logistic, training: {l2: 0}}
  logistic: logistic
  logistic-l2-0.01: {base: logistic, training: {l2: 0.01}}
  softmax-l2-0: {base: softmax, training: {l2: 0}}
  softmax-l2-0.001: {base: softmax, training: {l2: 0.001}}
  softmax: softmax
  softmax-l2-0.03: {base: softmax, training: {l2: 0.03}}
  rbf: rbf
  rbf-rate-0.3: {base: rbf, training: {rate: 0.3}}
  rbf-rate-0.03: {base: rbf, training: {rate: 0.03}}
  rbf-broad: {base: rbf, network: {initial_precision: 0.002}}
measurements:
  errors:
    kind: error
    models:
      - logistic-l2-0
      - logistic
      - logistic-l2-0.01
      - softmax-l2-0
      - softmax-l2-0.001
      - softmax
      - softmax-l2-0.03
      - rbf
      - rbf-rate-0.3
      - rbf-rate-0.03
      - rbf-broad
  rubbish:
    kind: rubbish
    models: [softmax-l2-0, softmax-l2-0.001, softmax, softmax-l2-0.03]
  agreement:
    kind: agreement
    source: maxout
    models: [maxout, softmax-l2-0, softmax, rbf, rbf-rate-0.03]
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
    statement: The RBF net's FGSM error, by how it is trained.
    evidence:
      rate 3 (ours): {attack: fgsm, gradient: textbook, model: rbf, paper: 55.4}
      rate 0.3: {attack: fgsm, gradient: textbook, model: rbf-rate-0.3, paper: 55.4}
      rate 0.03: {attack: fgsm, gradient: textbook, model: rbf-rate-0.03, paper: 55.4}
      broad start: {attack: fgsm, gradient: textbook, model: rbf-broad, paper: 55.4}
  rbf-confidence:
    section: 7
    statement: The RBF net's confidence on clean images, by how it is trained.
    evidence:
      rate 3 (ours): {attack: none, read: confidence, model: rbf, paper: 60.6}
      rate 0.3: {attack: none, read: confidence, model: rbf-rate-0.3, paper: 60.6}
      rate 0.03: {attack: none, read: confidence, model: rbf-rate-0.03, paper: 60.6}
      broad start: {attack: none, read: confidence, model: rbf-broad, paper: 60.6}
quick:
  note: "Quick profile: 20 epochs for maxout, 10 for logistic regression and 3 for the others."
