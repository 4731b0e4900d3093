"""Puts a posed character on a page: ink, roles and cel-shaded colour."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from danqing.curves import resampled, ribbon, turned
from danqing.lineart import resize
from danqing.masks import blurred, filled
from danqing.modeling.configuration_anime import Role
from danqing.train.baimiao.geometry import wobble
from danqing.train.manga.body import body
from danqing.train.manga.cast import Character, Piece, random_pose
from danqing.train.manga.head import face, hair

SHADOW = np.array([0.8, 0.74, 0.84], np.float32)
FINER = 2  # Pages are drawn this many times as large, for smooth lines.


@dataclass(frozen=True)
class Page:
    lines: np.ndarray  # (H, W) uint8, dark on white
    colour: np.ndarray  # (H, W, 3) uint8, without the lines
    roles: np.ndarray  # (H, W) uint8


def _moved(pieces: list[Piece], move: Callable[[np.ndarray], np.ndarray]) -> list[Piece]:
    return [
        replace(
            piece,
            outline=move(piece.outline),
            edge=None if piece.edge is None else move(piece.edge),
            creases=[*map(move, piece.creases)],
            blacks=[*map(move, piece.blacks)],
        )
        for piece in pieces
    ]


def _posed(rng: Generator, who: Character) -> list[Piece]:
    pose = random_pose(rng)
    behind, front = hair(who, pose)
    size = np.array([who.build**0.7 * (1 - 0.15 * abs(pose.yaw)), who.build])
    trunk = _moved(body(rng, who, pose), lambda points: points * size + (0, who.chin + 0.3 * who.build))
    head = _moved(
        face(who, pose) + front, lambda points: turned(points - (0, 1), pose.tilt) + np.array([0, 1])
    )
    return behind + trunk + head


def _ink(rng: Generator, pieces: list[Piece], side: int, half_width: float) -> np.ndarray:
    page, shape, breaks = np.zeros((side, side), bool), (side, side), rng.choice([0, 0, 0.3])

    def stroke(line: np.ndarray, weight: float) -> list[np.ndarray]:
        line = resampled(line, 3, least=4)
        taper = np.minimum(1, 0.3 + np.minimum(np.arange(len(line)), np.arange(len(line))[::-1]) / 5)
        widths = half_width * weight * taper * (1 + 0.25 * wobble(rng, len(line), 5)).clip(0.3)
        halves = (slice(len(line) // 2 + 1), slice(len(line) // 2 + 2 * (rng.random() < breaks), None))
        return [ribbon(line[half], widths[half]) for half in halves if len(line[half]) > 1]

    for piece in pieces:
        inside = filled(shape, [piece.outline])
        creases = filled(shape, [part for crease in piece.creases for part in stroke(crease, 0.6)])
        np.copyto(page, creases, where=inside)
        edge = np.vstack([piece.outline, piece.outline[:1]]) if piece.edge is None else piece.edge
        page |= filled(shape, (stroke(edge, 1) if piece.outlined else []) + piece.blacks)
    return page


def _coloured(
    rng: Generator, who: Character, pieces: list[Piece], owners: np.ndarray, head: float
) -> np.ndarray:
    roles = np.array([Role.GROUND, *(piece.role for piece in pieces)])[owners]
    shift = np.rint(np.array([0.13, rng.choice([-0.09, 0.09])]) * head).astype(int)
    # What lies in front, towards the light, casts a shadow; and a form's far side turns away from it.
    cast = (np.roll(owners, shift, (0, 1)) > owners) & (
        (roles != Role.HAIR) | (np.roll(roles, shift, (0, 1)) != Role.HAIR)
    )
    cast &= ~np.isin(np.roll(roles, shift, (0, 1)), (Role.IRIS, Role.WHITE, Role.MOUTH)) | (
        roles == Role.IRIS
    )
    far = (np.roll(roles, -2 * shift[1], 1) != roles) & ~np.isin(roles, (Role.SKIN, Role.WHITE))
    shade = blurred((cast | far) & (roles != Role.GROUND), rng.choice([0.01, 0.06]) * head + 0.3)
    shade *= (roles != Role.GROUND) * rng.uniform(0.5, 1.2)
    return who.colours.astype(np.float32)[roles] * (1 + shade[..., None] * (SHADOW - 1))


def draw_page(rng: Generator, who: Character, side: int) -> Page:
    """Anything from a close-up to the whole figure."""
    large, tall = side * FINER, 3.4 + 9.8 * who.build
    seen = np.exp(rng.uniform(np.log(3.3), np.log(tall * 1.08)))
    head, lean = large / seen, rng.normal(0, 0.08)
    corner = np.array([large * rng.uniform(0.38, 0.62), head * rng.uniform(1.4, 1.9)])
    pieces = _moved(_posed(rng, who), lambda points: turned(points, lean) * head + corner)
    fine = np.zeros((large, large), np.uint8)
    for number, piece in enumerate(pieces, 1):
        fine[filled(fine.shape, [piece.outline])] = number
    owners = fine[FINER // 2 :: FINER, FINER // 2 :: FINER]
    ink = _ink(rng, pieces, large, large * rng.uniform(0.0003, 0.0022))
    return Page(
        lines=255 - resize(ink.view(np.uint8) * np.uint8(255), (side, side)),
        colour=(255 * _coloured(rng, who, pieces, owners, head / FINER)).clip(0, 255).astype(np.uint8),
        roles=np.array([Role.GROUND, *(piece.role for piece in pieces)], np.uint8)[owners],
    )
