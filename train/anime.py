"""accelerate launch train/anime.py --config lite --dataset FOLDER_OR_HUB_ID --output DIR"""

from danqing.modeling import AnimeModel
from danqing.train.anime_stages import GeneratorStage, ProbeStage
from danqing.train.command import main

if __name__ == "__main__":
    main(
        "anime",
        AnimeModel,
        {
            "probe": lambda model, materials: None if model.probe is None else ProbeStage(model, materials),
            "generator": GeneratorStage,
        },
    )
