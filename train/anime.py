"""accelerate launch train/anime.py --config lite --dataset FOLDER_OR_HUB_ID --output DIR"""

from danqing.modeling import AnimeModel
from danqing.train.anime_stage import AnimeStage
from danqing.train.command import main

if __name__ == "__main__":
    main("anime", AnimeModel, {"generator": AnimeStage})
