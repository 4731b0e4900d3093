from enum import IntEnum

from transformers import PreTrainedConfig


class Scene(IntEnum):
    """What a pixel of a photo shows."""

    SKY = 0
    WATER = 1
    LAND = 2
    SUBJECT = 3  # an animal, a flower, a person or a thing
    FACE = 4


class InkwashConfig(PreTrainedConfig):
    """The light GAN of Zhao and Li. The defaults build the shipped `lite` model.

    Args:
        working_size: The encoder sees about this many pixels squared.
        vgg: The Hub repository or folder of timm's VGG, or "random". Training only.
        vgg_depth: 16 or 19.
        encoder_layer: The VGG layer whose features are painted from.
        widths: Channels of the decoder's levels, coarsest first. The third is at the working size, and a
            fourth paints at twice that.
        middle_blocks: Residual blocks before the first upsampling.
        use_plan: Paint in grey from an ink plan of the photo, not in colour from the photo itself.
        use_attention: Style attention from the reference's features to the picture's.
        use_adain: Adaptive instance normalisation to the reference's features.
        use_perceptual_loss: Compare the restored photo on VGG features too. Training only.
        manners: How many references are stored, from the driest paintings to the wettest.
        backbone: The frozen DINOv2 that reads the scene.
        backbone_layers: How many of its blocks are run.
        backbone_width: Its hidden size.
        critic_width: Channels of the PatchGAN's first layer. Training only.
    """

    model_type = "danqing-inkwash"

    format_version: int = 1
    working_size: int = 320
    vgg: str = "timm/vgg16.tv_in1k"
    vgg_depth: int = 16
    encoder_layer: str = "relu3_1"
    widths: list[int] | tuple[int, ...] = (128, 64, 32, 16)
    middle_blocks: int = 4
    use_plan: bool = True
    use_attention: bool = True
    use_adain: bool = True
    use_perceptual_loss: bool = True
    manners: int = 3
    backbone: str = "facebook/dinov2-small"
    backbone_layers: int = 9
    backbone_width: int = 384
    critic_width: int = 32
