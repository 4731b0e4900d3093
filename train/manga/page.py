"""Puts posed characters on a page: ink, roles and cel-shaded colour."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from danqing.curves import ellipse, turned
from danqing.modeling.configuration_anime import Role
from danqing.resizing import resize
from danqing.train.manga.body import body
from danqing.train.manga.cast import Character, random_character, random_pose
from danqing.train.manga.face import face
from danqing.train.manga.hair import hair
from danqing.train.manga.hats import hat
from danqing.train.manga.ink import BITS, Pen, fixed, inked, toned
from danqing.train.manga.scenery import scenery
from danqing.train.manga.shading import shade_of, shaded
from danqing.train.manga.shapes import Piece, moved

FINER = 2  # Pages are drawn this many times as large, for smooth lines.
TALL_HATS = {"witch": 1.1, "brimmed": 0.8, "ears": 0.5}  # the room that they need above the head


@dataclass(frozen=True)
class Page:
    lines: np.ndarray  # (H, W) uint8, dark on white
    colour: np.ndarray  # (H, W, 3) uint8, without the lines
    roles: np.ndarray  # (H, W) uint8


def _figure(rng: Generator, who: Character, centre: np.ndarray, head: float, wearer: int) -> list[Piece]:
    pose = random_pose(rng)
    (back_hair, front_hair), (back_hat, front_hat) = hair(who, pose), hat(who, pose)
    trunk, hands = body(rng, who, pose)
    size = head * np.array([who.girth * who.build**0.7 * (1 - 0.25 * abs(pose.yaw)), who.build])
    neck = centre + head * turned(
        np.array([-0.6 * pose.tilt, who.chin + 0.25 * who.build - 0.1 * abs(pose.yaw)]), pose.lean
    )
    return [
        *moved(back_hat, head, pose.lean + pose.tilt, centre, wearer),
        *moved(back_hair * (who.hat != "hood"), head, pose.lean + pose.tilt / 2, centre, wearer),
        *moved(trunk, size, pose.lean, neck, wearer),
        *moved(face(who, pose) + front_hair + front_hat, head, pose.lean + pose.tilt, centre, wearer),
        *moved(hands, size, pose.lean, neck, wearer),
    ]


def _construction(rng: Generator, page: np.ndarray, centre: np.ndarray, head: float) -> None:
    """The faint ball, cross and axes that a figure was built on."""
    guides = [
        ellipse((0, -0.1), 1.05, 1.05),
        ellipse((0, 0), rng.uniform(0, 0.5), 1.3)[:15],
        ellipse((0, 0.2), 1.1, 0.15)[:14],
    ]
    guides += [
        np.array(ends) + rng.normal(0, 0.15, (2, 2)) for ends in ([(0, 1), (0, 6)], [(-1.5, 1.9), (1.5, 1.9)])
    ]
    faint = np.zeros_like(page)
    cv2.polylines(
        faint, [fixed(guide * head + centre) for guide in guides], False, rng.uniform(60, 150), shift=BITS
    )
    np.maximum(page, faint, out=page)


def _any_pen(rng: Generator) -> Pen:
    if rng.random() < 0.3:
        return Pen(
            rng.uniform(0.0001, 0.0008),
            rng.uniform(0.1, 0.35),
            int(rng.integers(2, 4)),
            rng.uniform(0.001, 0.003),
        )
    return Pen(
        0.0002 + 0.0022 * rng.random() ** 2,
        rng.choice([0, rng.uniform(0.03, 0.22)]),
        1,
        rng.uniform(0, 0.0012),
    )


def draw_page(rng: Generator, who: Character, side: int, varied: bool = False, close: bool = False) -> Page:
    """From a bust to the whole figure, alone and in clean ink. A `close` page is filled by the face.

    A `varied` page may also have a companion, scenery, tone, open outlines or rough pencil.
    """
    large, room = side * FINER, TALL_HATS.get(who.hat, 0)
    friend = who.habits("friend")
    cast = [who, random_character(friend)] if varied and not close and friend.random() < 0.2 else [who]
    nearest, whole = 3.3 * len(cast) + room, 3.6 + room + 9.4 * who.build
    head: float = large / np.exp(rng.uniform(np.log(nearest), np.log(max(nearest, whole * 1.15))))
    middle = np.array([large * rng.uniform(0.4, 0.6), head * (room + rng.uniform(1.4, 1.9))])
    if close:
        head, middle = large / rng.uniform(2.1, 3.4), large * rng.uniform((0.4, 0.36), (0.6, 0.52))
    apart = np.array([rng.choice([-1, 1]) * rng.uniform(1.3, 1.9), rng.normal(0, 0.2)]) * head
    heads = [middle + apart, middle - apart] if len(cast) > 1 else [middle]
    pieces = moved(scenery(rng), large) if varied and rng.random() < 0.35 else []
    for wearer in reversed(range(len(cast))):
        pieces += _figure(rng, cast[wearer], heads[wearer], head, wearer)
    pieces = [piece for piece in pieces if piece.outline[:, 1].min() < large]

    owners = np.zeros((side, side), np.uint16)
    for number, piece in enumerate(pieces, 1):
        cv2.fillPoly(owners, [fixed((piece.outline - 0.5) / FINER)], number, shift=BITS)
    roles = np.array([Role.GROUND, *(piece.role for piece in pieces)], np.uint8)[owners]
    paints = [who.colours[Role.GROUND], *(cast[piece.wearer].colours[piece.role] for piece in pieces)]
    shade = shade_of(rng, owners, roles, [centre / FINER for centre in heads], head / FINER)
    colour = shaded(np.array(paints, np.float32).take(owners, 0), shade)

    pen = _any_pen(rng) if varied else Pen(rng.uniform(0.0006, 0.0018))
    ink = inked(rng, pieces, pen, large)
    if pen.passes > 1 and rng.random() < 0.6:
        _construction(rng, ink, heads[0], head)
    lines = 255 - resize(ink, (side, side))
    if varied and rng.random() < 0.25:
        lines = (lines * (1 - toned(rng, roles, shade, who.colours).clip(0, 1))).astype(np.uint8)
    return Page(lines, (255 * colour).clip(0, 255).astype(np.uint8), roles)
