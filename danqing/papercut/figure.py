"""Reads a photo: what is to be cut, and the network's design for it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from danqing.errors import InputError
from danqing.masks import blurred, depth, filled, grown, opened, pieces, shrunk, tidied, touching
from danqing.modeling.blocks import working_shape
from danqing.modeling.configuration_papercut import MAPS
from danqing.modeling.modeling_papercut import PapercutModel
from danqing.papercut.faces import GLANCE, Face, Maps, faces_in, glance
from danqing.papercut.features import Features, measure, wears_glasses
from danqing.papercut.layout import Box, box_of, choose_box
from danqing.papercut.matting import sharpened
from danqing.papercut.reading import portrait_paper, thing_paper
from danqing.pictures import Picture
from danqing.resizing import resize
from danqing.tensors import to_array, to_tensor

SIDES = (224, 672)  # the least and the most that the networks are run at
THING_SIDE, CLOSER = 416, 576
NO_FACE = "No face was found, so the main subject was cut."
NO_SUBJECT = "No face or clear subject was found, so the picture's dark shapes were cut."


@dataclass(frozen=True, eq=False)
class Survey:
    """A first look at the whole photo."""

    picture: Picture
    faces: list[Face]
    outline: np.ndarray | None  # the photo's own, if it is a cut-out
    subject: np.ndarray  # a coarse probability
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Figure:
    """The chosen part at working size.

    Beside the finder's, `maps` has "drawn" from PC-Unet, "paper" as decided from it, "subject" and "fur".
    """

    rgb: np.ndarray
    maps: Maps
    faces: list[Face]
    aspect: float  # height over width

    @cached_property
    def features(self) -> list[Features]:
        return [measure(self.maps, face) for face in self.faces]

    @cached_property
    def keep_clear(self) -> np.ndarray:
        """Where no bridge may run: irises, cheeks, chin, and between the eyes, like spectacles."""
        y, x = np.ogrid[: self.rgb.shape[0], : self.rgb.shape[1]]
        clear = np.maximum(self.maps["cheeks"], self.maps["irises"]) > 0.5
        from_nose = depth(self.maps["nose"] <= 0.4)
        for face, features in zip(self.faces, self.features, strict=True):
            own = (np.abs(x - face.centre[0]) < 1.5 * face.unit) & (y > face.centre[1] - 0.1 * face.unit)
            clear |= own & (self.maps["face"] > 0.8) & (from_nose > 0.25 * face.unit)
            if len(features.eyes) == 2:
                middle = np.mean([eye.shape.centre for eye in features.eyes], 0)
                clear |= (np.abs(x - middle[0]) < 0.04 * face.unit) & (
                    np.abs(y - middle[1]) < 0.5 * face.unit
                )
        return clear.astype(np.float32)


def survey(model: PapercutModel, picture: Picture) -> Survey:
    rgb, alpha = picture.rgb, picture.alpha
    outline = alpha if alpha is not None and 0.02 < (alpha[::4, ::4] < 128).mean() < 0.995 else None
    maps = glance(model, rgb)
    faces = faces_in(maps, rgb.shape)
    doubtful = len(faces_in(maps, rgb.shape, sure=0.25)) > len(faces)
    if doubtful or not faces or faces[0].unit < np.sqrt(rgb.size / 3) / 16:  # Small faces need a closer look.
        found = faces_in(closer := glance(model, rgb, CLOSER), rgb.shape)
        if found and len(found) >= len(faces):
            faces, maps = found, closer
    if faces:
        notes = (f"{len(faces)} faces were found and cut together.",) if len(faces) > 1 else ()
        return Survey(picture, faces, outline, maps["person"], notes)
    small = resize(rgb, working_shape(rgb.shape[0], rgb.shape[1], GLANCE))
    if outline is not None:
        return Survey(picture, [], outline, resize(outline, small.shape) / np.float32(255), (NO_FACE,))
    subject, note = sharpened(blurred(np.maximum(maps["thing"], maps["person"]), 2), small), NO_FACE
    if (subject > 0.5).mean() < 0.02:
        grey = cv2.GaussianBlur(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), (0, 0), 2)
        _, dark = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
        subject, note = dark.astype(np.float32), NO_SUBJECT
    if np.ptp(small, axis=(0, 1)).max() < 16 or not (subject > 0.5).any():
        raise InputError("the picture is blank: there is nothing in it to cut")
    labels, areas = pieces(subject > 0.5)
    return Survey(
        picture,
        [],
        None,
        blurred(tidied((areas > 0.25 * areas.max())[labels], 0.1 * areas.max()), 2),
        (note,),
    )


def read_figure(model: PapercutModel, seen: Survey, crop: bool, frame: str) -> Figure:
    rgb = seen.picture.rgb
    box = choose_box(seen.faces, seen.subject >= min(0.5, seen.subject.max()), rgb.shape, crop, frame)
    side = float(THING_SIDE)
    if seen.faces:
        unit = np.sqrt(seen.faces[0].unit * seen.faces[-1].unit)
        side = np.clip(np.sqrt(box.size.prod()) * model.config.eye_distance / unit, *SIDES)
    shape = working_shape(box.size[1], box.size[0], round(side), 16)
    working, scale = box.cut_from(rgb, shape), shape[::-1] / box.size
    faces = [Face((face.centre - box.low) * scale, face.unit * scale.mean()) for face in seen.faces]
    share = seen.subject.shape[::-1] / np.array(rgb.shape[1::-1])
    subject = Box(box.low * share, box.high * share).cut_from(seen.subject, shape)
    on_photo = filled(shape, [(box_of(rgb.shape).corners - box.low) * scale])
    maps = _portrait(model, working, faces, subject, on_photo) if faces else _thing(working, subject)
    if seen.outline is not None:
        outline = blurred(box.cut_from(seen.outline, shape) / np.float32(255), 0.8)
        # Whatever the cut-out holds beside the person is solid paper.
        beside = blurred(~shrunk(maps["subject"] > 0.5, 2), 0.8)
        maps |= {"subject": outline, "paper": np.minimum(np.maximum(maps["paper"], beside), outline)}
    figure = Figure(working, maps, faces, box.size[1] / box.size[0])
    return _trimmed(figure) if crop and frame == "none" else figure


def _trimmed(figure: Figure) -> Figure:
    """Rounds a bust off with a hem, and drops the empty margin, so that the paper has the width asked for."""
    maps, (height, width) = figure.maps, figure.rgb.shape[:2]
    if figure.faces:
        y, x = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        chins = max(face.centre[1] + 1.2 * face.unit for face in figure.faces) / height * 2 - 1
        start = np.clip(chins, 0.45, 0.85)
        roundness = (np.abs(x) ** 2.5 + ((y - start).clip(0) / (1 - start)) ** 2.5) ** 0.4
        inland = np.where(y > start, (1 - roundness) * (1 - start) * height / 2, height)
        window, hem = np.float32((inland / 2).clip(0, 1)), np.float32((3.5 - inland / 2).clip(0, 1))
        paper = np.maximum(maps["paper"], hem * maps["subject"])
        maps = maps | {"paper": paper * window, "subject": maps["subject"] * window}
    labels, areas = pieces(maps["paper"] > 0.5)
    left, top, wide, high = cv2.boundingRect((areas > 0.02 * areas.max())[labels].view(np.uint8))
    if min(wide, high) < 16:
        return figure
    part = np.s_[top : top + high, left : left + wide]
    faces = [Face(face.centre - (left, top), face.unit) for face in figure.faces]
    aspect = figure.aspect * high / height * width / wide
    return Figure(figure.rgb[part], {name: grid[part] for name, grid in maps.items()}, faces, aspect)


def _portrait(
    model: PapercutModel, rgb: np.ndarray, faces: list[Face], glimpsed: np.ndarray, on_photo: np.ndarray
) -> Maps:
    output = model(to_tensor(rgb)[None].to(model.device))
    grids, paper = (to_array(tensor[0]) for tensor in (output.maps, output.image))
    maps = {name: resize(grid, rgb.shape) for name, grid in zip(MAPS, grids, strict=True)}
    # Bulky clothes are better told from the ground when the whole photo is in view.
    lowest = max(face.centre[1] + face.unit for face in faces)
    below = ((np.arange(len(rgb), dtype=np.float32)[:, None] - lowest) / faces[0].unit).clip(0, 1)
    maps["person"] = np.maximum(maps["person"], glimpsed * below * (glimpsed > 0.3))
    found = (maps["person"] > 0.5) | (paper[0] > 0.5)
    labels, areas = pieces(opened(found, 2) | (maps["face"] > 0.5))
    sitters = touching(labels > 0, (maps["face"] > 0.5) | (labels == areas.argmax()))
    near = blurred(grown(sitters, 3), 0.8)
    # Past the photo's edge there is nothing to draw, so the figure goes on as plain paper.
    beyond = blurred(~grown(on_photo, 1), 1.5)
    paper[0] += beyond * (maps["person"] - paper[0])
    maps |= {name: maps[name] * (1 - beyond) for name in ("skin", "face")}
    maps |= {"drawn": paper[0] * near, "subject": maps["person"] * near, "fur": np.zeros_like(near)}
    return maps | portrait_paper(maps, faces[-1].unit, any(wears_glasses(maps, face) for face in faces))


def _thing(rgb: np.ndarray, subject: np.ndarray) -> Maps:
    subject = blurred(subject, 2)
    maps = dict.fromkeys((*MAPS, "drawn"), np.zeros_like(subject))
    return maps | {"paper": thing_paper(rgb, subject), "subject": subject, "fur": subject}
