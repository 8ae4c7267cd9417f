name: imagenet-figure1
title: 'Figure 1: a grey level or two on a photo'
section: '4'
profile: quick
note: 'Quick profile: nothing is trained, so it is the same as the paper profile.'
seeds: 1
first_seed: 0
eps: 0.00392156862745098
models: {}
measurements:
  figure-1:
    kind: photo
    model: timm:resnet18.a1_in1k
    photo: coffee
    eps: 0.00784313725490196
    steps: 1
  figure-1-inception:
    kind: photo
    model: timm:inception_v3.tv_in1k
    photo: coffee
    steps: 1
  figure-1-cat:
    kind: photo
    model: timm:inception_v3.tv_in1k
    photo: cat
    steps: 1
figures: {}
claims: {}
findings:
  figure-1:
    statement: Inception v3's confidences at one grey level, beside Figure 1's, which
      is of another net and photo.
    section: '4'
    evidence:
      original:
        measurement: figure-1-inception
        attack: none
        read: confidence
        paper: 57.7
      signs alone:
        measurement: figure-1-inception
        attack: signs-alone
        read: confidence
        paper: 8.2
      adversarial:
        measurement: figure-1-inception
        attack: fgsm
        read: confidence
        paper: 99.3
    holds_if: []
