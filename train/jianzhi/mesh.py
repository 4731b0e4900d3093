"""Names for the 478 points of MediaPipe's face mesh."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from danqing.curves import curve

OVAL = [10, 338, 297, 332, 284, 251, 389, 356, 454, 323, 361, 288, 397, 365, 379, 378, 400, 377, 152]
OVAL += [148, 176, 149, 150, 136, 172, 58, 132, 93, 234, 127, 162, 21, 54, 103, 67, 109]
UPPER_LIP = [61, 40, 39, 37, 0, 267, 269, 270, 291]
LOWER_LIP = [61, 91, 181, 84, 17, 314, 405, 321, 291]
ABOVE_TEETH = [78, 80, 81, 82, 13, 312, 311, 310, 308]
BELOW_TEETH = [78, 88, 178, 87, 14, 317, 402, 318, 308]
NOSE_ROOT, NOSE_TIP, NOSE_BASE, LIP_TOP, MOUTH = 168, 4, 2, 0, 13


@dataclass(frozen=True)
class Side:
    """Half a face. Lines run from the middle of the face outwards, or downwards."""

    iris: int
    upper_lid: list[int]
    lower_lid: list[int]
    brow_top: list[int]
    brow_bottom: list[int]
    nose_side: list[int]
    nose_wing: list[int]
    smile_line: list[int]
    moustache: list[int]
    temple: int
    ear: int
    cheek: list[int]


SIDES = (
    Side(
        iris=468,
        upper_lid=[133, 157, 158, 159, 160, 161, 33],
        lower_lid=[133, 154, 153, 145, 144, 163, 33],
        brow_top=[107, 66, 105, 63, 70],
        brow_bottom=[55, 65, 52, 53, 46],
        nose_side=[193, 122, 174, 198],
        nose_wing=[209, 129, 98, 97],
        smile_line=[129, 206, 216, 212],
        moustache=[164, 167, 165, 186, 57],
        temple=162,
        ear=234,
        cheek=[229, 120, 142, 205, 207, 192, 147, 117],
    ),
    Side(
        iris=473,
        upper_lid=[362, 384, 385, 386, 387, 388, 263],
        lower_lid=[362, 381, 380, 374, 373, 390, 263],
        brow_top=[336, 296, 334, 293, 300],
        brow_bottom=[285, 295, 282, 283, 276],
        nose_side=[417, 351, 399, 420],
        nose_wing=[429, 358, 327, 326],
        smile_line=[358, 426, 436, 432],
        moustache=[164, 393, 391, 410, 287],
        temple=389,
        ear=454,
        cheek=[449, 349, 371, 425, 427, 416, 376, 346],
    ),
)


def length(vector: np.ndarray) -> float:
    return float(np.linalg.norm(vector))


class Mesh:
    def __init__(self, points: np.ndarray) -> None:
        self.points = points
        eyes = points[[side.iris for side in SIDES]]
        to_mouth = points[MOUTH] - eyes.mean(0)
        # The eyes' distance, as it would be from the front.
        self.unit = max(length(eyes[1] - eyes[0]), length(to_mouth) / 1.1)
        self.centre = eyes.mean(0) + 0.4 * to_mouth
        self.across = (eyes[1] - eyes[0]) / (length(eyes[1] - eyes[0]) + 1e-6)
        mirrored = self.across[0] * to_mouth[1] < self.across[1] * to_mouth[0]
        self.rightwards = -self.across if mirrored else self.across
        self.down = self.rightwards[::-1] * [-1, 1]
        # From -1 to 1: how far the nose points along `across`.
        left, right = (abs((points[side.ear] - points[NOSE_ROOT]) @ self.across) for side in SIDES)
        self.turn = (left - right) / (left + right)
        # From the front, it is the picture's left.
        self.far_side = SIDES[int(self.turn > (-0.22 if mirrored else 0.22))]

    def __getitem__(self, indices: int | list[int]) -> np.ndarray:
        return self.points[indices]

    def line(self, indices: list[int], count: int = 32) -> np.ndarray:
        return curve(self.points[indices], count)

    def outwards(self, side: Side) -> np.ndarray:
        return self.across if side is SIDES[1] else -self.across

    def eye_width(self, side: Side) -> float:
        return length(self[side.upper_lid[0]] - self[side.upper_lid[-1]])

    @cached_property
    def seen(self) -> list[Side]:
        """In profile, the far side is hidden."""
        widest = max(map(self.eye_width, SIDES))
        return [side for side in SIDES if self.eye_width(side) > 0.34 * widest]

    @cached_property
    def outline(self) -> np.ndarray:
        """A turned face's far cheek stands out past the mesh's own rim."""
        rim = self[[*OVAL, 50, 280, 205, 425, 105, 334, 151, 199, 175]].astype(np.float32)
        return curve(cv2.convexHull(rim)[:, 0], 160, closed=True)
