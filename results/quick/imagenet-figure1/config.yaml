name: imagenet-figure1
title: 'Figure 1: one grey level on a photo'
section: '4'
profile: quick
note: 'Quick profile: nothing is trained, so it is the same as the paper profile.'
seeds: 1
eps: 0.00392156862745098
models: {}
measurements:
  figure-1:
    kind: photo
    model: timm:inception_v3.tv_in1k
    photo: coffee
  figure-1-cat:
    kind: photo
    model: timm:inception_v3.tv_in1k
    photo: cat
figures: {}
claims: {}
findings:
  figure-1:
    statement: Confidences beside Figure 1's, which is of another net and photo, so
      there is no verdict.
    section: '4'
    evidence:
      original:
        measurement: figure-1
        attack: none
        read: confidence
        paper: 57.7
      signs alone:
        measurement: figure-1
        attack: signs-alone
        read: confidence
        paper: 8.2
      adversarial:
        measurement: figure-1
        attack: fgsm
        read: confidence
        paper: 99.3
    holds_if: []
