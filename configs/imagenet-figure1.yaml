title: "Figure 1: a grey level or two on a photo"
section: 4
eps: 1/255  # the paper's 0.007 is one grey level on its scale
measurements:
  # The paper's GoogLeNet weights are not known to be public. Inception v3 is its nearest relative,
  # and one level does not change its class for the coffee. So the first figure shows what does
  # work: a ResNet-18, and two levels. It illustrates the attack, and is evidence for no claim.
  figure-1: {kind: photo, model: "timm:resnet18.a1_in1k", photo: coffee, eps: 2/255}
  figure-1-inception: &photo {kind: photo, model: "timm:inception_v3.tv_in1k", photo: coffee}
  figure-1-cat: {<<: *photo, photo: cat}
findings:
  figure-1:
    section: 4
    statement: Inception v3's confidences at one grey level, beside Figure 1's, which is of another net and photo.
    evidence:
      original: {measurement: figure-1-inception, attack: none, read: confidence, paper: 57.7}
      signs alone: {measurement: figure-1-inception, attack: signs-alone, read: confidence, paper: 8.2}
      adversarial: {measurement: figure-1-inception, attack: fgsm, read: confidence, paper: 99.3}
quick:
  note: "Quick profile: nothing is trained, so it is the same as the paper profile."
