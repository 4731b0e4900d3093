# The shipped model. GongbiConfig's defaults are its network.
model: {}

data:
  views: 3
  drawn: 0.8
  paintings: 0.25
  varied: true
  crop: 320
  feature_crop: 96

stages:
  segmenter:
    steps: 8700
    batch_size: 8
    learning_rate: 0.002
    weight_decay: 0.05
    losses: {parts: 1, wash: 3}
  generator:
    steps: 1540
    batch_size: 4
    learning_rate: 0.001
    betas: [0.5, 0.99]
    losses: {adversarial: 0.01, l1: 2, feature: 0.05, wash: 2}
