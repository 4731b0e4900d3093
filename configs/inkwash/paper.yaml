# The network as published: colour in and out at 256 px, VGG-19 to relu3_4, 200 epochs of 1,478 photos.
# The text gives no decoder depth, Adam betas or schedule; those are our reading.
model:
  working_size: 256
  vgg: timm/vgg19.tv_in1k
  vgg_depth: 19
  encoder_layer: relu3_4
  widths: [256, 128, 64]
  middle_blocks: 2
  use_plan: false
  critic_width: 64

data:
  side: 256
  portraits: 0
  critic_width: 0

stages:
  cycle:
    steps: 295600
    batch_size: 1
    learning_rate: 0.0002
    betas: [0.5, 0.999]
    scheduler: constant
    losses: {adversarial: 1, cycle: 10, perceptual: 5}
