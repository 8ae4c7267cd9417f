# Section 6.
base: maxout
objective:
  kind: adversarial
  eps: 0.25
  alpha: 0.5
  gradient: exact  # rounding has no one meaning in bfloat16
  dropout: false  # not stated; FGSM is defined on the net as it is tested
