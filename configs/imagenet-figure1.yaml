title: "Figure 1: one grey level on a photo"
section: 4
eps: 1/255  # the paper's 0.007 is one grey level on its scale
measurements:
  figure-1: &photo
    kind: photo
    # The paper's GoogLeNet weights are not known to be public. This is its nearest relative.
    model: timm:inception_v3.tv_in1k
    photo: coffee
  figure-1-cat: {<<: *photo, photo: cat}
findings:
  figure-1:
    section: 4
    statement: Confidences beside Figure 1's, which is of another net and photo, so there is no verdict.
    evidence:
      original: {measurement: figure-1, attack: none, read: confidence, paper: 57.7}
      signs alone: {measurement: figure-1, attack: signs-alone, read: confidence, paper: 8.2}
      adversarial: {measurement: figure-1, attack: fgsm, read: confidence, paper: 99.3}
quick:
  note: "Quick profile: nothing is trained, so it is the same as the paper profile."
