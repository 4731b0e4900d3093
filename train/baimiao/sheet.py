"""Stacks shapes on a page: their ink lines, their parts, and the graded washes of 分染."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from danqing.curves import ribbon
from danqing.masks import SUBPIXEL_BITS
from danqing.modeling.gongbi_palette import Part
from danqing.train.baimiao.geometry import Shape, wobble

Box = tuple[slice, slice]


@dataclass(frozen=True)
class Pen:
    width: float = 0.002  # share of the page
    swell: float = 0.25  # how much the pressure varies along a line
    breaks: float = 0.0  # the chance that an outline is left open
    hatching: float = 0.0


def random_pen(rng: Generator) -> Pen:
    return Pen(
        width=float(np.exp(rng.uniform(np.log(0.0012), np.log(0.005)))),
        swell=rng.uniform(0, 0.4),
        breaks=rng.choice([0, 0, 0.15, 0.6]),
        hatching=rng.choice([0, 0, 0, 0.5, 1]),
    )


def _fill(page: np.ndarray, outline: np.ndarray, value: int, side: int, origin: tuple[int, int]) -> None:
    points = (outline * side - 0.5 - origin) * 2**SUBPIXEL_BITS
    cv2.fillPoly(page, [points.round().astype(np.int32)], value, shift=SUBPIXEL_BITS)


def _window(shape: Shape, side: int, margin: float = 0.02) -> tuple[Box, tuple[int, int]]:
    left, top = ((shape.outline.min(0) - margin) * side).clip(0, side - 1).astype(int)
    right, bottom = ((shape.outline.max(0) + margin) * side).clip(0, side - 1).astype(int) + 1
    return np.s_[top:bottom, left:right], (left, top)


def ink(rng: Generator, shapes: list[Shape], pen: Pen, side: int) -> np.ndarray:
    """`(side, side)` uint8, 255 where the brush went. Draw it large and shrink it for smooth lines."""
    page = np.zeros((side, side), np.uint8)
    # OpenCV fills a polygon's border too, which adds a pixel to every line.
    half_width = max(pen.width - 1 / side, 0) / 2
    for shape in shapes:
        box, origin = _window(shape, side)
        inside = np.zeros_like(page[box])
        _fill(inside, shape.outline, 255, side, origin)
        marks = np.zeros_like(inside)
        for vein in shape.veins:
            _fill(marks, ribbon(vein, half_width * np.linspace(0.9, 0.25, len(vein))), 255, side, origin)
        for line in shape.grain:
            if rng.random() < pen.hatching:
                stroke = line[rng.integers(2) : rng.integers(4, 11)]
                _fill(marks, ribbon(stroke, half_width * 0.4), 255, side, origin)
        cv2.copyTo(marks, inside, page[box])
        for stalk in shape.stalks:
            _fill(page, ribbon(stalk, half_width * 0.6), 255, side, (0, 0))
        if shape.outlined:
            line = np.vstack([shape.outline, shape.outline[:2]])
            if rng.random() < pen.breaks and len(line) > 30:
                line = np.roll(shape.outline, rng.integers(len(line)), 0)[rng.integers(1, 5) :]
            pressure = (1 + pen.swell * wobble(rng, len(line), 6)).clip(0.3, 2)
            weight = 0.8 if shape.part in (Part.FLOWER, Part.HEART) else 1.0
            _fill(page, ribbon(line, half_width * weight * pressure), 255, side, (0, 0))
    return page


def parts_and_wash(shapes: list[Shape], side: int) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's `Part` as uint8, and the depth of its wash from 0 to 1."""
    owner = np.full((side, side), -1, np.int32)
    for index, shape in enumerate(shapes):
        _fill(owner, shape.outline, index, side, (0, 0))
    wash = np.zeros((side, side), np.float32)
    for index, shape in enumerate(shapes):
        box, origin = _window(shape, side)
        seen = owner[box] == index
        if seen.any():
            wash[box][seen] = _graded(shape, seen, owner[box] > index, side, origin)
    parts = np.array([*(shape.part for shape in shapes), Part.GROUND], np.uint8)[owner]
    return parts, wash.clip(0, 1)


def _graded(
    shape: Shape, seen: np.ndarray, covered: np.ndarray, side: int, origin: tuple[int, int]
) -> np.ndarray:
    """The wash on the pixels of one shape that are in view."""

    def distance_to(mask: np.ndarray) -> np.ndarray:
        return cv2.distanceTransform((mask == 0).view(np.uint8), cv2.DIST_L2, 5)[seen].clip(0, side)

    def distance_to_lines(lines: list[np.ndarray]) -> np.ndarray:
        paths = [(line * side - origin).astype(np.int32) for line in lines]
        return distance_to(cv2.polylines(np.zeros(seen.shape, np.uint8), paths, False, 1))

    inside = np.zeros(seen.shape, np.uint8)
    _fill(inside, shape.outline, 1, side, origin)
    from_root = np.linalg.norm(np.argwhere(seen)[:, ::-1] + origin - shape.root * side, axis=1)
    outward = (from_root - from_root.min()) / (np.ptp(from_root) + 2)
    from_edge, from_cover = distance_to(inside == 0), distance_to(covered & (inside > 0))
    girth = distance_to(~seen).max() + 1
    tucked = np.exp(-from_cover / (0.8 * girth))
    inland = 1 - np.exp(-from_edge / (0.6 * girth))
    if shape.part == Part.LEAF and shape.veins:
        midrib, veins = distance_to_lines(shape.veins[:1]), distance_to_lines(shape.veins)
        along_veins = 0.4 * np.exp(-((midrib / (0.7 * girth)) ** 2)) + 0.2 * np.exp(-veins / (0.25 * girth))
        return (
            0.2 + along_veins * (1 - 0.4 * outward) + 0.25 * (1 - outward) * inland + 0.3 * tucked
        ) * shape.tone
    if shape.part == Part.FLOWER:
        return (
            0.75 * (1 - outward) ** 1.2 * (0.55 + 0.45 * inland) + 0.4 * tucked * inland**0.5
        ) * shape.tone
    if shape.part == Part.BIRD:
        return (0.85 * (1 - outward) + 0.1 * tucked) * shape.tone
    return (0.2 + 0.45 * (1 - outward) + 0.25 * tucked) * shape.tone
