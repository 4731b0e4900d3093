"""Which part of the photo is cut."""

from dataclasses import dataclass

import cv2
import numpy as np

from danqing.curves import ellipse
from danqing.papercut.faces import Face
from danqing.resizing import resize

# Left, top, right and bottom from a face's centre, in eye distances.
HEAD = np.array([-1.3, -1.6, 1.3, 1.5])
BUST = np.array([-2.25, -2.1, 2.25, 2.8])
REACH = np.array([-3.8, -3.7, 3.8, 3.3])  # A hat or big hair is followed this far.
FACE_RIM = ellipse((0, 0), 1.15, 1.4)
ASPECTS = {"round": (1.0, 1.0), "oval": (0.6, 1.25), "lattice": (0.4, 2.5)}  # of a window: height over width


@dataclass(frozen=True)
class Box:
    low: np.ndarray
    high: np.ndarray

    @property
    def size(self) -> np.ndarray:
        return self.high - self.low

    @property
    def centre(self) -> np.ndarray:
        return (self.low + self.high) / 2

    @property
    def corners(self) -> np.ndarray:
        return np.array([self.low, (self.high[0], self.low[1]), self.high, (self.low[0], self.high[1])])

    def within(self, other: "Box") -> "Box":
        return Box(np.maximum(self.low, other.low), np.minimum(self.high, other.high))

    def cut_from(self, picture: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
        """At `shape`. Where the box runs off the picture, the picture's edge is drawn out."""
        low, high = np.floor(self.low).astype(int), np.ceil(self.high).astype(int)
        start, stop = low.clip(0), np.minimum(high, picture.shape[1::-1])
        scale = np.array(shape[::-1]) / (high - low)
        before, after = np.rint((start - low) * scale).astype(int), np.rint((high - stop) * scale).astype(int)
        inner = resize(picture[start[1] : stop[1], start[0] : stop[0]], (shape[::-1] - before - after)[::-1])
        return cv2.copyMakeBorder(inner, before[1], after[1], before[0], after[0], cv2.BORDER_REPLICATE)


def box_of(shape: tuple[int, ...]) -> Box:
    return Box(np.zeros(2), np.array(shape[1::-1], float))


def _round(points: np.ndarray) -> Box:
    return Box(points.min(0), points.max(0))


def _corners(faces: list[Face], reach: np.ndarray) -> np.ndarray:
    return np.vstack([face.centre + face.unit * reach.reshape(2, 2) for face in faces])


def choose_box(faces: list[Face], subject: np.ndarray, shape: tuple[int, ...], crop: bool, frame: str) -> Box:
    """`subject` is a coarse mask over a photo of that shape."""
    photo = box_of(shape)
    cell = photo.size / subject.shape[::-1]
    spots = (np.argwhere(subject)[:, ::-1] + 0.5) * cell
    if faces:
        needed, limit = _round(_corners(faces, HEAD)), _round(_corners(faces, REACH))
        lowest = max(face.centre[1] + 0.8 * face.unit for face in faces)
        heads = spots[((spots > limit.low) & (spots < (limit.high[0], lowest))).all(1)]
        margin = 0.3 * faces[0].unit + cell
        # In profile the face is at one edge of the head.
        aside = heads[:, 0].mean() - faces[0].centre[0] if len(faces) == 1 and len(heads) else 0
        wanted = _round(
            np.vstack([_corners(faces, BUST) + np.array([aside, 0]), heads - margin, heads + margin])
        )
    else:
        needed = _round(np.vstack([spots - cell, spots + cell]))
        wanted = Box(needed.low - 0.06 * needed.size, needed.high + 0.06 * needed.size)
    wanted = wanted.within(photo) if crop else photo
    if frame == "none":
        return wanted
    # The window stays on the photo if it can, but holds every head in any case.
    aspect = np.clip(wanted.size[1] / wanted.size[0] * (1.1 if frame == "oval" else 1), *ASPECTS[frame])
    proportions = np.array([1, aspect])
    size = proportions * min((wanted.size / proportions).max(), (photo.size / proportions).min())
    size = np.maximum(size, proportions * (needed.within(photo).size / proportions).max())
    centre = np.clip(wanted.centre, needed.high - size / 2, needed.low + size / 2)
    slack = np.abs(photo.size - size) / 2
    centre = np.clip(centre, photo.centre - slack, photo.centre + slack)
    norm = np.inf if frame == "lattice" else 2
    rims = np.vstack([face.centre + face.unit * FACE_RIM for face in faces]) if faces else spots
    reach = np.linalg.norm((rims.clip(photo.low, photo.high) - centre) / size * 2, norm, axis=1)
    size *= max(1, reach.max() if faces else np.percentile(reach, 90))
    return Box(centre - size / 2, centre + size / 2)
