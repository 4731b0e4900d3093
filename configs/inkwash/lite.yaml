# InkwashConfig's defaults are the shipped network. Its model card says which checkpoint is shipped.
model: {}

data:
  side: 96
  portraits: 150
  critic_width: 64

stages:
  scene:
    steps: 1200
    batch_size: 16
    learning_rate: 0.003
    weight_decay: 0.1
    ema_decay: 0.98
    losses: {parts: 1}
  repaint:
    steps: 4000
    batch_size: 4
    learning_rate: 0.0003
    critic_pace: 2
    betas: [0.5, 0.99]
    warmup: 0.01
    ema_decay: 0.995
    # Any heavier, the repaint loss stipples the washes.
    losses: {repaint: 0.15, adversarial: 0.6, layout: 5, likeness: 8, void: 2}
  cycle:
    steps: 1000
    batch_size: 4
    learning_rate: 0.00015
    critic_pace: 4
    betas: [0.5, 0.99]
    warmup: 0.1
    ema_decay: 0.995
    losses: {repaint: 0.15, adversarial: 1, layout: 5, likeness: 8, void: 2, cycle: 0.2, perceptual: 0.1}
