from transformers import PreTrainedConfig


class StyleConfig(PreTrainedConfig):
    """The luminance and chrominance network of Yang, Han and Guo. The defaults build the shipped model.

    Args:
        working_size: The Style-Subnet sees about this many pixels squared, which sets the strokes' size.
        strokes: How many of the painting's strokes the code holds at each scale. The CNN-Block finishes a
            draft laid with them. With 0 there is no draft, as in the paper.
        widths: Channels of the CNN-Block's levels, from half the working size down.
        blocks: Residual blocks at each level, all steered by the style's code.
        refiner_width: Channels of the Refine-Subnet.
        use_colour_block: Match the mean and covariance of U and V to the painting's.
        use_luminance_block: Match the mean and deviation of Y to the painting's.
        use_refiner: Add fine strokes each time the result is doubled.
        presets: The names of the stored codes. Training sets it.
        vgg: The Hub repository or folder of the loss network, or "random". Training and tuning only.
        vgg_depth: 16 or 19.
        content_layer: The VGG layer of the content loss.
    """

    model_type = "danqing-style"

    format_version: int = 2
    working_size: int = 448
    strokes: int = 512
    widths: list[int] | tuple[int, ...] = (32, 48, 64)
    blocks: list[int] | tuple[int, ...] = (2, 2, 2)
    refiner_width: int = 16
    use_colour_block: bool = True
    use_luminance_block: bool = True
    use_refiner: bool = True
    presets: list[str] | tuple[str, ...] = ()
    vgg: str = "timm/vgg16.tv_in1k"
    vgg_depth: int = 16
    content_layer: str = "relu4_1"

    def __post_init__(self, **kwargs: object) -> None:
        if self.format_version == 1:  # It had no draft.
            self.format_version, self.strokes = 2, 0
        super().__post_init__(**kwargs)
