# The network as published: 256 px, the sketch and VGG-19's hint vector alone.
# The text gives no widths, optimiser or loss weights; those are our reading.
model:
  working_size: 256
  widths: [64, 128, 256, 512, 512]
  use_matcher: false
  hint_network: timm/vgg19.tv_in1k
  critic_width: 64

data:
  side: 256
  sketches: 2
  references: 2
  pair_parts: 1
  drawn: 0

stages:
  generator:
    steps: 125000
    batch_size: 4
    learning_rate: 0.0002
    betas: [0.5, 0.999]
    scheduler: constant
    losses: {l1: 1, l2: 0, grey_guide: 0.3, colour_guide: 0.9, adversarial: 0.01}
