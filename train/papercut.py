"""accelerate launch train/papercut.py --config lite --dataset PORTRAITS_OR_PAIRS [PHOTOS] --output DIR"""

from danqing.modeling import PapercutModel
from danqing.train.command import main
from danqing.train.papercut_stages import UnetStage, finder_stage

if __name__ == "__main__":
    main("papercut", PapercutModel, {"finder": finder_stage, "unet": UnetStage})
