# The shipped model. PapercutConfig's defaults are its network.
model: {}

data:
  side: 320
  crop: 160
  near_views: 6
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
    steps: 8500
    batch_size: 8
    learning_rate: 0.003
    weight_decay: 0.02
    losses: {bce: 1}
