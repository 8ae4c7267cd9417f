# Section 6.
base: maxout
objective:
  kind: adversarial
  eps: 0.25
  alpha: 0.5
  gradient: exact  # the textbook gradient would depend on the precision that trains the net
  # The paper's J is the training cost, so the example comes from the clean pass, with its dropout
  # masks, as in Goodfellow's CleverHans of 2016. Fitted: we saw its effect before we found that.
  dropout: shared
