# PC-Unet as published: a grey photo of 256 px and nothing else, and 100 passes over 9,422 pairs.
# The finder is no part of the paper. PC-Unet does not read it here, but the painter crops by it.
model:
  widths: [64, 128, 256, 512]
  use_colour: false
  use_guides: false

data:
  side: 320
  crop: 256
  near_views: 4
  far_views: 3
  scene_views: 2

stages:
  finder:
    steps: 5000
    batch_size: 16
    learning_rate: 0.003
    weight_decay: 0.05
    losses: {bce: 5, dice: 1}
  unet:
    steps: 117775
    batch_size: 8
    learning_rate: 0.0002
    losses: {bce: 1}
