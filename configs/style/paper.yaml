# As published: one painting, VGG-19, two epochs of COCO at 256 px, the two stages weighed 1 to 0.5.
# The text gives no widths or learning rate, and sets the style's weight by hand; those are our reading.
model:
  working_size: 256
  strokes: 0
  widths: [64, 128, 128]
  blocks: [1, 3, 3]
  refiner_width: 64
  vgg: timm/vgg19.tv_in1k
  vgg_depth: 19
  content_layer: relu4_2

data:
  side: 256
  first_share: 1
  varied: 0
  presets: {}

stages:
  networks:
    steps: 41400
    batch_size: 4
    learning_rate: 0.001
    scheduler: constant
    losses: {style: 1, content: 0.5, refined: 0.5, flats: 0, structure: 0, blemish: 0, sharp: 0}
  presets:
    steps: 100
    batch_size: 4
    learning_rate: 0.001
    losses: {style: 1, content: 0.5, flats: 0, structure: 0, blemish: 0}
