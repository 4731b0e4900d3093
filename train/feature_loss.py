"""The distance between two pictures as a frozen VGG sees them."""

from huggingface_hub import hf_hub_download
from safetensors import safe_open
from torch import Tensor, nn
from torch.nn import functional as F

from danqing.errors import InputError
from danqing.modeling.backbone import imagenet_normalised

# VGG-16 and VGG-19 have the same layers this far, to relu3_3. None is a pooling layer.
WIDTHS = (64, 64, None, 128, 128, None, 256, 256, 256)
RELU2_2 = 9


class FeatureLoss(nn.Module):
    """L1 on relu2_2 and relu3_3. `repository` holds timm's VGG-16 or VGG-19; "random" is for tests."""

    def __init__(self, repository: str) -> None:
        super().__init__()
        self.features, inputs = nn.Sequential(), 3
        for width in WIDTHS:
            self.features += (
                nn.Sequential(nn.Conv2d(inputs, width, 3, 1, 1), nn.ReLU(True))
                if width
                else nn.Sequential(nn.MaxPool2d(2))
            )
            inputs = width or inputs
        if repository != "random":
            try:
                path = hf_hub_download(repository, "model.safetensors")
            except OSError as error:
                raise InputError(f"the feature loss needs {repository} from the Hub: {error}") from None
            with safe_open(path, "pt") as stored:
                self.load_state_dict({name: stored.get_tensor(name) for name in self.state_dict()})
        self.requires_grad_(False)

    def forward(self, made: Tensor, real: Tensor) -> Tensor:
        made, real = imagenet_normalised(made), imagenet_normalised(real)
        loss = made.new_zeros(())
        for layers in (self.features[:RELU2_2], self.features[RELU2_2:]):
            made, real = layers(made), layers(real)
            loss = loss + F.l1_loss(made, real) / 2
        return loss
