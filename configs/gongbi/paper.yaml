# RBSM-CGAN as published: 256 px, Adam at 2e-5, 200 passes over 1,961 paintings.
# The text gives no loss weights, batch size, or widths beyond the U-Net's; those follow pix2pix and SPADE.
model:
  working_size: 256
  widths: [64, 128, 256, 512, 512]
  colour_width: 128
  colour_grid: 8
  guide_width: 128
  use_palette: false
  num_parts: 3
  segmenter_widths: [64, 128, 256, 512, 512]
  segmenter_depth: 0
  backbone: null
  critic_width: 64
  vgg: timm/vgg19.tv_in1k

data:
  views: 1
  drawn: 0
  paintings: 0
  varied: false
  crop: 256
  feature_crop: 256

stages:
  segmenter:
    steps: 98000
    batch_size: 4
    learning_rate: 0.0002
    betas: [0.5, 0.999]
    scheduler: constant
    losses: {parts: 1, wash: 0}
  generator:
    steps: 98000
    batch_size: 4
    learning_rate: 0.00002
    betas: [0.5, 0.999]
    scheduler: constant
    losses: {adversarial: 1, l1: 100, feature: 10}
