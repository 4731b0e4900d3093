"""Layered Photoshop files."""

from pathlib import Path

from PIL import Image
from psd_tools import PSDImage
from psd_tools.constants import BlendMode, Resource
from psd_tools.psd.image_resources import ImageResource, ResoulutionInfo

from danqing.artwork import Artwork


def write_psd(art: Artwork, path: Path) -> None:
    document = PSDImage.new("RGBA", art.image.size)
    for layer in art.layers:
        blend = BlendMode.MULTIPLY if layer.multiply else BlendMode.NORMAL
        document.create_pixel_layer(Image.fromarray(layer.pixels), name=layer.name, blend_mode=blend)
    if art.dpi:
        across, down = (round(dots * 2**16) for dots in art.dpi)  # 16.16 fixed point; unit 1 is inches
        resolution = ResoulutionInfo(across, 1, 1, down, 1, 1)
        document.image_resources[Resource.RESOLUTION_INFO] = ImageResource(
            key=Resource.RESOLUTION_INFO, data=resolution.tobytes()
        )
    # `document.save` would stack the layers again, in floating point, to make the preview that we have.
    record = document.low_level
    record.image_data.set_data([band.tobytes() for band in art.image.convert("RGBA").split()], record.header)
    with path.open("wb") as file:
        record.write(file)
