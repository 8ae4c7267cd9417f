title: Rubbish and fooling images; Figure 5
section: A
# The step of a fooling image is not given. This is the paper's one eps for CIFAR-10.
eps: 0.1
models:
  maxout: cifar10-large
measurements:
  rubbish:
    kind: rubbish
    count: 1000
    shares: true
    groups:
      absent: [airplane, automobile, horse, ship, truck]
  fooling:
    kind: fooling
  other-steps:
    kind: fooling
    count: 200
    eps: [0.025, 0.05, 0.25, 0.5]
figures:
  figure-5: {kind: fooling, label: 0}
  classes:
    kind: bars
    rows: {attack: rubbish-share}
    x: label
    x_label: class given to noise ("absent" sums the five that the paper never saw)
    y: share
claims:
  cifar_rubbish.error: {attack: rubbish}
  cifar_rubbish.confidence: {attack: rubbish, read: confidence_on_mistakes}
  cifar_rubbish.share_of_frogs: {label: frog, read: share}
  cifar_rubbish.share_of_absent: {label: absent, read: share}
  fooling.mean_success: {measurement: fooling, label: mean, read: success}
  fooling.airplane_success: {measurement: fooling, label: airplane, read: success}
  fooling.frog_success: {measurement: fooling, label: frog, read: success}
  fooling.truck_success: {measurement: fooling, label: truck, read: success}
quick:
  note: "Quick profile: a sixth of the channels, 2 epochs, little dropout, and no crops or flips."
