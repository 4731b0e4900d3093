"""Who is drawn, and how they stand. Lengths are in half-widths of the head, whose middle is the origin."""

import colorsys
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from danqing.modeling.configuration_anime import Role

SKINS = np.array([(255, 236, 224), (252, 222, 196), (236, 190, 150), (190, 134, 94), (112, 74, 54)]) / 255
NATURAL_HAIR = np.array([(44, 40, 52), (96, 62, 44), (170, 108, 62), (244, 214, 134), (222, 222, 232)]) / 255


@dataclass
class Piece:
    """One closed outline. Later pieces hide earlier ones."""

    outline: np.ndarray
    role: Role
    edge: np.ndarray | None = None  # the inked part of the outline, if that is not all of it
    creases: list[np.ndarray] = field(default_factory=list)  # fine lines within it
    blacks: list[np.ndarray] = field(default_factory=list)  # outlines filled with ink
    outlined: bool = True


@dataclass(frozen=True)
class Character:
    seed: int  # for the small habits that every pose shares
    colours: np.ndarray  # (roles, 3) in [0, 1]
    eye_size: float
    chin: float
    hair_length: float
    spikiness: float
    tails: int
    build: float  # 1 for a grown body, less for a chibi
    collar: str
    sleeve: float  # the share of the arm that is covered
    skirt: float  # its length, or 0 for trousers


@dataclass(frozen=True)
class Pose:
    yaw: float
    tilt: float
    wind: float
    gaze: float
    lids: float  # 1 is wide open
    mouth: float  # how far open
    arms: np.ndarray  # (2, 2): each arm's angles at the shoulder and the elbow
    stride: np.ndarray  # each leg's angle


def _pigment(rng: Generator, vivid: tuple[float, float], light: tuple[float, float]) -> np.ndarray:
    return np.array(colorsys.hsv_to_rgb(rng.random(), rng.uniform(*vivid), rng.uniform(*light)))


def _cloth(rng: Generator) -> np.ndarray:
    kinds = [((0, 0.08), (0.92, 1)), ((0.1, 0.6), (0.2, 0.42)), ((0.15, 0.8), (0.5, 1))]
    return _pigment(rng, *kinds[rng.choice(3, p=(0.2, 0.25, 0.55))])


def random_character(rng: Generator) -> Character:
    colours = np.array([_cloth(rng) for _ in Role])
    tone = rng.random() ** 1.7 * (len(SKINS) - 1)
    colours[Role.SKIN] = [np.interp(tone, range(len(SKINS)), channel) for channel in SKINS.T]
    natural = rng.choice(NATURAL_HAIR) * rng.uniform(0.9, 1.04, 3)
    colours[Role.HAIR] = natural if rng.random() < 0.5 else _pigment(rng, (0.2, 0.75), (0.45, 1))
    colours[Role.IRIS], colours[Role.ACCENT] = (_pigment(rng, (0.45, 0.9), (0.5, 0.95)) for _ in range(2))
    colours[Role.WHITE], colours[Role.MOUTH] = (
        (0.99, 0.99, 1),
        np.array([0.82, 0.4, 0.42]) * rng.uniform(0.7, 1.1),
    )
    colours[Role.GROUND] = 1 if rng.random() < 0.7 else _pigment(rng, (0.03, 0.4), (0.7, 1))
    return Character(
        seed=int(rng.integers(2**31)),
        colours=colours.clip(0, 1),
        eye_size=rng.uniform(0.62, 1.2),
        chin=rng.uniform(1.0, 1.35),
        hair_length=rng.choice([0.5, 1.1, 2.2, 3.8]) * rng.uniform(0.85, 1.2),
        spikiness=rng.random() ** 2,
        tails=int(rng.choice([0, 0, 0, 1, 2])),
        build=rng.choice([rng.uniform(0.5, 0.7), rng.uniform(0.85, 1.25)], p=(0.2, 0.8)),
        collar=str(rng.choice(["sailor", "shirt", "round", "jacket", "scarf"])),
        sleeve=rng.choice([0.3, 0.95, 0.95]),
        skirt=rng.choice([0, 2.2, 3.8]),
    )


def random_pose(rng: Generator) -> Pose:
    return Pose(
        yaw=rng.uniform(-0.75, 0.75),
        tilt=rng.normal(0, 0.13),
        wind=rng.normal(0, 0.14),
        gaze=rng.uniform(-1, 1),
        lids=rng.choice([rng.uniform(0.7, 1.05), 0], p=(0.93, 0.07)),
        mouth=rng.choice([0, rng.uniform(0.3, 1)]),
        arms=np.stack([0.12 + rng.random(2) ** 3 * 1.4, rng.normal(0, 1.1, 2).clip(-2.3, 2.3)], 1),
        stride=rng.uniform(-0.03, 0.17, 2),
    )
