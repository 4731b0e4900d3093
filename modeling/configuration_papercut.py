from transformers import PreTrainedConfig

# What the finder marks. A thing is the subject of a picture without people.
# The heart is a disc in the middle of a face, by which faces are counted and measured.
MAPS = (
    "thing",
    "person",
    "skin",
    "hair",
    "face",
    "heart",
    "cheeks",
    "eyes",
    "irises",
    "brows",
    "nose",
    "lips",
    "glasses",
)
MAP_STRIDE = 4
HEART_RADIUS = 0.6  # in eye distances


class PapercutConfig(PreTrainedConfig):
    """PC-Unet (Yao, Liu, Zhao and Lin). The defaults build the shipped `lite` model.

    Args:
        eye_distance: The painter scales a photo until the eyes are this many pixels apart.
        widths: Channels of the four encoder levels, which the decoder mirrors.
        use_leaky_relu: LeakyReLU in the encoder. Off for the paper's first ablation.
        use_dilated_block: The bottleneck adds dilations 1, 2 and 4. Off for the second.
        use_colour: Read RGB, where the paper reads grey.
        use_guides: Also read the finder's maps, where the paper reads the photo alone.
        finder_width: Channels of the head that marks people, faces and features.
        backbone: The frozen DINOv2 under that head.
        backbone_layers: How many of its blocks are run.
        backbone_width: Its hidden size.
    """

    model_type = "danqing-papercut"

    format_version: int = 1
    eye_distance: int = 64
    widths: list[int] | tuple[int, ...] = (16, 32, 64, 96)
    use_leaky_relu: bool = True
    use_dilated_block: bool = True
    use_colour: bool = True
    use_guides: bool = True
    finder_width: int = 128
    backbone: str = "facebook/dinov2-small"
    backbone_layers: int = 9
    backbone_width: int = 384
