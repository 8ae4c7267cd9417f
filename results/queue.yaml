# What `make paper-results` runs, in this order. An item is skipped once the reference has so many
# seeds of its models, as their recipes stand.
queue:
  - {experiment: mnist-adv-training-wide, seeds: 5, needs_gpu: true}
  - {experiment: mnist-mpdbm, seeds: 1, needs_gpu: true}
  - {experiment: cifar10-maxout, seeds: 3, needs_gpu: true}
  - {experiment: cifar10-rubbish, seeds: 3, needs_gpu: true}
  - experiment: cifar10-maxout
    variant: cifar10-maxout-no-augment
    set: &third-recipe [models.maxout=cifar10-no-augment]
    needs_gpu: true
  - {experiment: cifar10-rubbish, variant: cifar10-rubbish-no-augment, set: *third-recipe, needs_gpu: true}

  # Every claim on a net of up to 240 units gets three seeds, and the two clean errors get five.
  - {experiment: mnist-adv-training, seeds: 3}
  - {experiment: mnist-transfer, models: [maxout, softmax, rbf], seeds: 3}
  - {experiment: mnist-rubbish, models: [maxout, softmax, rbf], seeds: 3}
  - {experiment: mnist-rubbish, models: [sigmoid], seeds: 3}
  - {experiment: mnist-rubbish, models: [trained], seeds: 3}
  - {experiment: mnist-controls, models: [l1], seeds: 3}
  - {experiment: mnist-controls, models: [sign-noise, uniform-noise], seeds: 3}
  - {experiment: mnist-maxout, seeds: 5}
  - {experiment: mnist-adv-training, seeds: 5}
  - {experiment: mnist-ensemble, seeds: 3, needs_gpu: true}

  # These two go beyond the paper. Twenty seeds say how often a random start collapses.
  - {experiment: mnist-defences, models: [random-start], seeds: 20}
  - {experiment: mnist-defences, seeds: 3}
  - {experiment: fashion-modern-net, seeds: 3}

  # The findings that compare clean errors get three seeds each.
  - {experiment: mnist-controls, models: [maxout, small-l1], seeds: 3}
  - {experiment: mnist-rubbish, models: [trained, untrained], seeds: 3}
  - {experiment: mnist-perturbations, seeds: 3}
  - {experiment: mnist-sensitivity, seeds: 1}
  - {experiment: mnist-linearity, seeds: 1}
  - {experiment: mnist-transfer, seeds: 3}
  - {experiment: mnist-eps-sweep, seeds: 3}
