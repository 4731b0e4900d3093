# The shipped model. StyleConfig's defaults are its network.
model: {}

data:
  side: 160
  first_share: 0.55
  varied: 0.7
  unfaded: true
  presets:
    starry-night: The Starry Night
    harvest: Harvest in Provence
    great-wave: The Great Wave
    water-lilies: Water Lilies (1906)
    scream: The Scream
    signac: La Calanque
    blue-horses: The Large Blue Horses
    renoir: Fruits of the Midi
    watercolour: Arth from the Lake of Zug
    engraving: Rob Roy in the Crypt
    thousand-li: A Thousand Li
    fuchun: Dwelling in the Fuchun
    shitao-ink: 山麓听泉图 (D005509) [section 2
    shitao-colour: 游张公洞图 (D001481) [section 1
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
    steps: 400
    batch_size: 8
    learning_rate: 0.008
    ema_decay: 0.9
    losses: {style: 1, flats: 0.3, content: 0.02, structure: 0.2, blemish: 1}
