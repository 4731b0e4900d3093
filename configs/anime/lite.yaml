# The shipped model. AnimeConfig's defaults are its network.
model: {}

data:
  side: 320
  sketches: 2
  references: 2
  pair_parts: 3
  drawn: 1400
  close_ups: 800

stages:
  probe:
    steps: 1000
    batch_size: 16
    learning_rate: 0.003
    weight_decay: 0.3
    ema_decay: 0.98
    losses: {roles: 1}
  generator:
    steps: 4000
    batch_size: 6
    learning_rate: 0.002
    weight_decay: 0.05
    ema_decay: 0.99
    losses: {l1: 4, l2: 8, grey_guide: 0.3, colour_guide: 0.3, match: 2, roles: 0.7, eyes: 0.3, adversarial: 0.02}
