"""What keeps the flowers company: birds, butterflies, rocks, writing and seals."""

import string

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from danqing.curves import curve, ellipse, heading, ribbon
from danqing.modeling.gongbi_palette import Part
from danqing.train.baimiao.geometry import Shape, moved, wobble

# A perched songbird facing right, one body length long: crown, nape, back, rump, belly, breast, chin.
BODY = [(0.42, -0.44), (0.27, -0.4), (0.15, -0.25), (-0.12, -0.1), (-0.46, 0.15), (-0.42, 0.24)]
BODY += [(-0.08, 0.3), (0.26, 0.2), (0.44, -0.03), (0.5, -0.2), (0.55, -0.31)]


def _feather(root: ArrayLike, angle: float, length: float, width: float, tone: float) -> Shape:
    along = np.sin(np.linspace(0, np.pi / 2, 14))
    spine = root + along[:, None] * heading(angle) * length
    outline = ribbon(spine, width * np.sqrt((1 - along**5) * (0.4 + 0.6 * along)))
    return Shape(outline, Part.BIRD, spine[-1], [spine[:9]] if length > 0.5 else [], tone=tone)


def _wing(rng: Generator, shoulder: np.ndarray, angle: float, spread: float, span: float) -> list[Shape]:
    shapes = []
    for length, count, tone in ((1, 7, 1.3), (0.62, 6, 1.0), (0.36, 5, 0.8), (0.2, 4, 0.7)):
        for step in np.linspace(0, 1, count):
            root = shoulder + heading(angle + np.pi / 2) * (step - 0.5) * 0.16
            reach = span * length * (1 - 0.35 * step) * rng.uniform(0.95, 1.05)
            shapes.append(_feather(root, angle + spread * (step - 0.3), reach, 0.045, tone))
    return shapes


def bird(rng: Generator) -> list[Shape]:
    body = curve(np.array(BODY) * [1, rng.uniform(0.85, 1.2)] + rng.normal(0, 0.012, (11, 2)), 70, True)
    face, tail = body[body[:, 0].argmax()], rng.uniform(0.45, 1.1)
    flying, fan = rng.random() < 0.3, rng.uniform(0.03, 0.14)
    shapes = [
        _feather((-0.36, 0.16), 2.7 + fan * k, tail - 0.05 * abs(k), 0.05, 1.3) for k in (2, -2, 1, -1, 0)
    ]
    if flying:
        shapes += _wing(rng, np.array([0.15, -0.15]), rng.uniform(-1.7, -1.2), -1.0, 0.8)
    beak = face + np.array([(-0.04, -0.045), (rng.uniform(0.1, 0.22), 0.01), (-0.04, 0.05), (-0.04, -0.045)])
    shapes.append(Shape(beak, Part.BIRD, face, [np.linspace(face, beak[1], 4)], tone=1.2))
    spots = rng.uniform([-0.3, -0.35], [0.48, 0.28], (rng.integers(90), 2))
    down = [np.linspace(spot, spot + heading(rng.normal(2.4, 0.15)) * 0.07, 4) for spot in spots]
    eye = [ellipse(face + np.array([-0.12, -0.02]), size, size) for size in (0.032, 0.016, 0.006)]
    legs = [np.linspace((x, 0.27), (x + 0.06, 0.48), 5) for x in (-0.06, 0.08) if not flying]
    toes = [np.linspace(leg[-1], leg[-1] + heading(a) * 0.1, 4) for leg in legs for a in (0.1, 0.8, 2.7)]
    shapes.append(Shape(body, Part.BIRD, np.array([0.2, -0.45]), eye + down, tone=0.9, stalks=legs + toes))
    angle, spread = (rng.uniform(-2.4, -1.8), -1.1) if flying else (rng.normal(2.65, 0.06), 0.12)
    shapes += _wing(rng, np.array([0.17, -0.07]), angle, spread, rng.uniform(0.7, 0.9))
    return _placed(rng, shapes, rng.uniform(0.16, 0.34), rng.normal(0, 0.35))


def butterfly(rng: Generator) -> list[Shape]:
    shapes, origin = [], np.zeros(2)
    wings = (
        [(0, 0), (0.45, 0.05), (0.6, 0.4), (0.3, 0.62), (0.08, 0.35)],
        [(0, 0), (0.3, -0.5), (0.85, -0.62), (0.7, -0.02)],
    )
    for wing in wings:
        outline = curve(wing + rng.normal(0, 0.03, (len(wing), 2)), 40, True)
        veins = [np.linspace(origin, end * 0.9, 6) for end in outline[8:-8:4]]
        veins += [ellipse(end * 0.78, 0.04, 0.04) for end in outline[14:-12:6]]
        shapes += [Shape(outline * [k, 1], Part.BIRD, origin, [v * [k, 1] for v in veins]) for k in (1, -1)]
    feelers = [curve([(0, -0.3), (0.08 * k, -0.55), (0.22 * k, -0.7)], 8) for k in (1, -1)]
    shapes.append(Shape(ellipse((0, 0.05), 0.06, 0.38), Part.BIRD, origin, tone=1.3, stalks=feelers))
    return _placed(rng, shapes, rng.uniform(0.06, 0.12), rng.normal(0, 0.8))


def _placed(rng: Generator, shapes: list[Shape], size: float, angle: float) -> list[Shape]:
    return moved(shapes, np.zeros(2), rng.uniform([0.2, 0.15], [0.8, 0.7]), size, angle, rng.random() < 0.5)


def rock(rng: Generator) -> list[Shape]:
    """Craggy masses that lean on each other, pierced like a garden stone."""
    shapes, x = [], rng.uniform(0.15, 0.85)
    for height in np.sort(rng.uniform(0.1, 0.4, rng.integers(2, 5)))[::-1]:
        centre = np.array([x + rng.normal(0, 0.1), 0.97 - 0.6 * height])
        turns = np.linspace(0, 2 * np.pi, 16, endpoint=False) + rng.normal(0, 0.1, 16)
        corners = heading(turns) * rng.uniform(0.72, 1.1, (16, 1)) * [rng.uniform(0.1, 0.22), height]
        outline = centre + np.linspace(corners, np.roll(corners, -1, 0), 6, False, axis=1).reshape(-1, 2)
        outline += 0.003 * np.c_[wobble(rng, 96, 40), wobble(rng, 96, 40)]
        folds = [
            centre + (outline[at : at + rng.integers(5, 18)] - centre) * rng.uniform(0.35, 0.9)
            for at in rng.integers(0, 88, rng.integers(5, 16))
        ]
        holes = [
            ellipse(
                centre + corner * 0.45, rng.uniform(0.012, 0.04), rng.uniform(0.012, 0.04), rng.uniform(0, 3)
            )
            for corner in corners[: rng.integers(0, 12) : 4]
        ]
        shapes.append(Shape(outline, Part.ROCK, centre + np.array([0, height]), folds + holes))
    return shapes


def surroundings(rng: Generator) -> list[Shape]:
    """Lines that enclose nothing to paint: a fan's or a page's border, or ripples."""
    middle, kind = np.array([0.5, 0.5]), rng.integers(3)
    if kind == 0:
        lines = [middle + heading(np.linspace(0, 6.3, 120)) * rng.uniform(0.44, 0.52)]
    elif kind == 1:
        corners = middle + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * rng.uniform(0.4, 0.49, 2)
        lines = [np.linspace(corners[side - 1], corners[side], 8) for side in range(4)]
    else:
        starts = rng.uniform([-0.1, 0.65], [0.8, 1], (rng.integers(4, 14), 2))
        lines = [start + np.c_[np.linspace(0, 0.35, 30), 0.006 * wobble(rng, 30, 5)] for start in starts]
    return [Shape(np.zeros((3, 2)), Part.GROUND, middle, outlined=False, stalks=lines)]


def _character(rng: Generator) -> list[np.ndarray]:
    """Strokes in a unit square that read as a character from afar."""
    strokes = []
    split = np.eye(2)[rng.integers(2)] * 0.5
    for corner in (np.zeros(2), split):
        for kind in rng.integers(5, size=rng.integers(2, 6)):
            a, b, c = rng.uniform([0, 0.65, 0.1], [0.3, 1, 0.9])
            points = [
                [(a, c), (b, c - 0.06)],
                [(c, a), (c, b)],
                [(0.55, a), (0.4, 0.6), (0.05, b)],
                [(0.45, a + 0.2), (0.65, 0.7), (1, b)],
                [(a, a), (b, a), (b, b), (a, b), (a, a)],
            ][kind]
            stroke = np.linspace(points[:-1], points[1:], 4, axis=1).reshape(-1, 2)
            strokes.append(corner + stroke * (1 - split) * 0.92)
    return strokes


def inscription(rng: Generator, side: int) -> tuple[np.ndarray, np.ndarray]:
    """Masks of ink writing and of seal paste: columns of characters, or a Western caption."""
    writing, seals = np.zeros((2, side, side), np.uint8)

    def write(page: np.ndarray, corner: np.ndarray, size: float, value: int) -> None:
        for stroke in _character(rng):
            points = ((corner + stroke * size) * side).astype(np.int32)
            cv2.polylines(page, [points], False, value, round(size * side * rng.uniform(0.04, 0.1)) + 1)

    if rng.random() < 0.25:
        text = "".join(rng.choice(list(string.ascii_letters + "    "), rng.integers(5, 24)))
        origin = int(rng.uniform(0, 0.6) * side), int(rng.choice([0.07, 0.97, rng.random()]) * side)
        height, weight = int(rng.uniform(0.02, 0.06) * side), int(rng.uniform(300, 900))
        cv2.putText(writing, text, origin, 255, cv2.FontFace(rng.choice(["sans", "italic"])), height, weight)
        return writing, seals
    size, columns = rng.uniform(0.028, 0.06), rng.integers(1, 4)
    left = rng.choice([0.04, 0.96 - 1.3 * size * columns])
    for column in reversed(range(columns)):
        for row in range(rng.integers(2, 9)):
            corner = np.array([left + 1.3 * size * column, 0.04 + 1.15 * size * row])
            write(writing, corner, size, 255)
    corner, size, solid = corner + np.array([0, 1.5 * size]), size * rng.uniform(1, 1.8), rng.random() < 0.5
    box = (np.r_[corner, size, size] * side).astype(int)
    cv2.rectangle(seals, box.tolist(), 255, -1 if solid else side // 300 + 1)
    for cell in np.ndindex(2, 2):
        write(seals, corner + (np.array(cell) * 0.43 + 0.09) * size, size * 0.4, 0 if solid else 255)
    return writing, seals
