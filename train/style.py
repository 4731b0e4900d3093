"""accelerate launch train/style.py --config lite --dataset PHOTOS --paintings PAINTINGS --output DIR"""

from danqing.modeling import StyleModel
from danqing.train.command import main
from danqing.train.style_stages import NetworkStage, PresetStage

if __name__ == "__main__":
    main("style", StyleModel, {"networks": NetworkStage, "presets": PresetStage}, unpaired=True)
