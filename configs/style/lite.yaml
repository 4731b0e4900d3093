# The shipped model. StyleConfig's defaults are its network.
model: {}

data:
  side: 160
  first_share: 0.55
  varied: 0.7
  presets:
    starry-night: The Starry Night
    cypresses: Wheat Field with Cypresses
    great-wave: The Great Wave
    water-lilies: Water Lilies (1906)
    scream: The Scream
    kiss: The Kiss
    signac: La Calanque
    blue-horses: The Large Blue Horses
    cubist: Glass and Checkerboard
    engraving: The Destruction of Sodom
    thousand-li: A Thousand Li
    fuchun: Dwelling in the Fuchun
    ink-grapes: 墨葡萄图
    peach-blossom: 恽寿平 桃花

stages:
  networks:
    steps: 2400
    batch_size: 3
    learning_rate: 0.0012
    ema_decay: 0.99
    weight_decay: 0.02
    losses: {style: 1, flats: 0.3, content: 0.02, structure: 0.3, blemish: 1, refined: 0.5, sharp: 5}
  presets:
    steps: 600
    batch_size: 28
    learning_rate: 0.004
    ema_decay: 0.95
    losses: {style: 1, flats: 0.6, content: 0.15, structure: 0.45, blemish: 3}
