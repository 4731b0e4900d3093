"""accelerate launch train/gongbi.py --config lite --dataset FOLDER_OR_HUB_ID --output DIR"""

from danqing.modeling import GongbiModel
from danqing.train.command import Materials, main
from danqing.train.gongbi_stages import GeneratorStage, SegmenterStage


def segmenter_stage(model: GongbiModel, materials: Materials) -> SegmenterStage | None:
    return SegmenterStage(model, materials) if model.config.use_segmenter else None


if __name__ == "__main__":
    main("gongbi", GongbiModel, {"segmenter": segmenter_stage, "generator": GeneratorStage})
