from transformers import PreTrainedConfig


class GongbiConfig(PreTrainedConfig):
    """RBSM-CGAN (Li, Chen and Ye). The defaults build the shipped `lite` model.

    Args:
        working_size: The networks see about this many pixels squared.
        widths: Channels of the generator's five encoder layers, which the decoder mirrors.
        colour_width: Channels of the colour encoder's output.
        colour_grid: Cells a side that the colour code keeps. At 1 it holds nothing of the reference's layout.
        guide_width: Hidden channels of each spatial AdaIN.
        use_palette: Paint with tones read from the reference, where the paper predicts RGB outright.
        use_segmenter: Off for the paper's first ablation.
        use_feature_loss: Off for the second. Training only.
        perturb_reference: Off for the third. Training only.
        num_parts: 3 for ground, flower and leaf, or 7 with heart, branch, bird and rock.
        segmenter_widths: Channels of the segmenter's five levels.
        segmenter_depth: Residual blocks at each of its coarser levels.
        backbone: The frozen DINOv2 that guides the segmenter, if any.
        backbone_layers: How many of its blocks are run.
        backbone_width: Its hidden size.
        critic_width: Channels of the PatchGAN's first layer. Training only.
        vgg: The Hub repository of the feature loss's VGG, or "random". Training only.
    """

    model_type = "danqing-gongbi"

    format_version: int = 1
    working_size: int = 512
    widths: list[int] | tuple[int, ...] = (16, 32, 48, 64, 96)
    colour_width: int = 16
    colour_grid: int = 1
    guide_width: int = 16
    use_palette: bool = True
    use_segmenter: bool = True
    use_feature_loss: bool = True
    perturb_reference: bool = True
    num_parts: int = 7
    segmenter_widths: list[int] | tuple[int, ...] = (16, 32, 64, 112, 128)
    segmenter_depth: int = 2
    backbone: str | None = "facebook/dinov2-small"
    backbone_layers: int = 10
    backbone_width: int = 384
    critic_width: int = 16
    vgg: str = "timm/vgg16.tv_in1k"

    @property
    def paints_from_palette(self) -> bool:
        """A palette is laid on part by part, so without a segmenter the generator predicts RGB."""
        return self.use_palette and self.use_segmenter
