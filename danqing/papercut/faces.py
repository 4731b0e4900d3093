"""Faces, counted and measured from the finder's maps."""

from dataclasses import dataclass

import cv2
import numpy as np

from danqing.modeling.blocks import working_shape
from danqing.modeling.configuration_papercut import HEART_RADIUS, MAPS
from danqing.modeling.modeling_papercut import PapercutModel
from danqing.resizing import resize
from danqing.tensors import to_array, to_tensor

GLANCE = 320  # The side at which a whole photo is searched.
BYSTANDER = 0.4  # A face under this share of the largest one's size is part of the background.
Maps = dict[str, np.ndarray]


@dataclass(frozen=True)
class Face:
    centre: np.ndarray  # x and y
    unit: float  # the eyes' distance, as it would be from the front


def glance(model: PapercutModel, rgb: np.ndarray, side: int = GLANCE) -> Maps:
    small = resize(rgb, working_shape(rgb.shape[0], rgb.shape[1], side, 16))
    maps = model.find(to_tensor(small)[None].to(model.device))[0]
    return dict(zip(MAPS, to_array(maps), strict=True))


def faces_in(maps: Maps, shape: tuple[int, ...], sure: float = 0.8) -> list[Face]:
    """Largest first, in the pixels of a picture of that shape."""
    heart = maps["heart"]
    scale = np.array(shape[1::-1]) / heart.shape[::-1]
    count, labels, stats, centres = cv2.connectedComponentsWithStats((heart > sure / 2).view(np.uint8))
    faces = [
        Face((centres[blob] + 0.5) * scale, np.sqrt(stats[blob, -1] * scale.prod() / np.pi) / HEART_RADIUS)
        for blob in range(1, count)
        if heart[labels == blob].max() > sure
    ]
    faces.sort(key=lambda face: -face.unit)
    return [face for face in faces if face.unit > BYSTANDER * faces[0].unit]
