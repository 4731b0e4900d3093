"""accelerate launch train/inkwash.py --config lite --dataset PHOTOS --paintings PAINTINGS --output DIR"""

from danqing.modeling import InkwashModel
from danqing.train.command import main
from danqing.train.inkwash_scenes import SceneStage
from danqing.train.inkwash_stages import CycleStage, RepaintStage

if __name__ == "__main__":
    main(
        "inkwash",
        InkwashModel,
        {
            "scene": lambda model, materials: SceneStage(model, materials) if model.config.use_plan else None,
            "repaint": lambda model, materials: (
                RepaintStage(model, materials) if model.config.use_plan else None
            ),
            "cycle": CycleStage,
        },
        unpaired=True,
    )
