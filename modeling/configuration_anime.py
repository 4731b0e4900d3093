from enum import IntEnum

from transformers import PreTrainedConfig


class Role(IntEnum):
    """What a pixel of a character drawing is."""

    GROUND = 0
    SKIN = 1
    HAIR = 2
    IRIS = 3
    WHITE = 4  # of the eye
    MOUTH = 5
    TOP = 6
    BOTTOM = 7
    TRIM = 8  # collars, cuffs and socks
    ACCENT = 9  # ribbons, ties and shoes


class AnimeConfig(PreTrainedConfig):
    """The residual-enhanced U-Net of Feng and Li. The defaults build the shipped `lite` model.

    Args:
        working_size: The networks see about this many pixels squared.
        widths: Channels of the generator's five levels.
        use_gating: Swish-gated blocks and skips. Off, they are plain residual blocks and skips.
        use_guide_decoders: Two small decoders give the middle layers losses of their own. Training only.
        use_matcher: Give the generator a draft, made by matching the sketch's patches to the reference's.
        use_probe: With a matcher, a probe on the backbone's last block has a say in the sketch's roles.
        matcher_width: Channels in which patches are compared.
        hint_network: A Hub repository or folder of timm's VGG, whose first dense layer gives the hint
            vector, or None to take the vector from the backbone.
        backbone: The frozen DINOv2 that reads both pictures.
        backbone_layers: How many of its blocks are run.
        backbone_width: Its hidden size.
        critic_width: Channels of the discriminator's first layer. Training only.
    """

    model_type = "danqing-anime"

    format_version: int = 2
    working_size: int = 448
    widths: list[int] | tuple[int, ...] = (24, 40, 64, 96, 128)
    use_gating: bool = True
    use_guide_decoders: bool = True
    use_matcher: bool = True
    use_probe: bool = True
    matcher_width: int = 128
    hint_network: str | None = None
    backbone: str = "facebook/dinov2-small"
    backbone_layers: int = 9
    backbone_width: int = 384
    critic_width: int = 16

    def __post_init__(self, **kwargs: object) -> None:
        if self.format_version == 1:  # It had no probe.
            self.format_version, self.use_probe = 2, False
        super().__post_init__(**kwargs)
