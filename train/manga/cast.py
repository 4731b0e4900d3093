"""Who is drawn, and how they stand. Lengths are in half-widths of the head, whose middle is the origin."""

import colorsys
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from danqing.modeling.configuration_anime import Role

SKINS = np.array([(255, 236, 224), (252, 222, 196), (236, 190, 150), (190, 134, 94), (112, 74, 54)]) / 255
NATURAL_HAIR = np.array([(44, 40, 52), (96, 62, 44), (170, 108, 62), (244, 214, 134), (222, 222, 232)]) / 255


@dataclass(frozen=True)
class Character:
    seed: int  # for the small habits that every pose shares
    colours: np.ndarray  # (roles, 3) in [0, 1]
    eye_size: float
    chin: float
    build: float  # 1 for a grown body, less for a chibi
    girth: float
    hair_length: float
    spikiness: float
    fringe: str
    hairdo: str
    hat: str
    collar: str
    sleeve: float  # the share of the arm that is covered
    lower: str  # what is worn below the waist
    hem: float  # the share of the leg that it covers
    cape: bool

    def habits(self, topic: str) -> Generator:
        """The same numbers in every pose."""
        return np.random.default_rng([self.seed, *topic.encode()])


@dataclass(frozen=True)
class Pose:
    yaw: float  # of the head, in radians
    tilt: float
    wind: float
    gaze: float
    lids: float  # 1 is wide open
    mouth: float  # how far open
    arms: np.ndarray  # (2, 2): each arm's angles at the shoulder and the elbow, outwards from hanging
    legs: np.ndarray  # (2, 2): each thigh's and shin's angle, rightwards from hanging
    lean: float

    @property
    def in_profile(self) -> bool:
        return abs(self.yaw) > 0.9


def _pigment(rng: Generator, vivid: tuple[float, float], light: tuple[float, float]) -> np.ndarray:
    return np.array(colorsys.hsv_to_rgb(rng.random(), rng.uniform(*vivid), rng.uniform(*light)))


def _cloth(rng: Generator) -> np.ndarray:
    kinds = [((0, 0.08), (0.92, 1)), ((0.1, 0.6), (0.2, 0.42)), ((0.15, 0.8), (0.5, 1))]
    return _pigment(rng, *kinds[rng.choice(3, p=(0.2, 0.25, 0.55))])


def _colours(rng: Generator) -> np.ndarray:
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
    return colours.clip(0, 1)


def pick(rng: Generator, **odds: float) -> str:
    return str(rng.choice(list(odds), p=np.array(list(odds.values())) / sum(odds.values())))


def random_character(rng: Generator) -> Character:
    lower = pick(rng, trousers=5, skirt=4, dress=1.5)
    hairdo = pick(rng, loose=9, tails=2, ponytail=2, buns=1.5, braids=1.5, curls=2, cropped=1.5)
    return Character(
        colours=_colours(rng),
        seed=int(rng.integers(2**31)),
        eye_size=rng.uniform(0.4, 1.25),
        chin=rng.uniform(1.0, 1.4),
        build=rng.choice([rng.uniform(0.45, 0.75), rng.uniform(0.85, 1.4)], p=(0.2, 0.8)),
        girth=rng.uniform(0.85, 1.25),
        hair_length=rng.choice([0.4, 1.1, 2.2, 3.8][: 4 if hairdo == "loose" else 2]) * rng.uniform(0.8, 1.2),
        spikiness=rng.random() ** 3,
        fringe=pick(rng, pointed=5, blunt=1.5, parted=3),
        hairdo=hairdo,
        hat=pick(rng, none=14, witch=1.5, brimmed=1.5, cap=1, beret=1, hood=1, ears=1.5, band=1),
        collar=pick(rng, sailor=2, shirt=2, round=3, jacket=2, scarf=1, scoop=3, vest=1.5, hoodie=1),
        sleeve=rng.choice([0, rng.uniform(0.2, 0.55), 0.95], p=(0.2, 0.38, 0.42)),
        lower=lower,
        hem=rng.choice([rng.uniform(0.22, 0.5), 0.95 if lower == "trousers" else rng.uniform(0.4, 0.85)]),
        cape=rng.random() < 0.08,
    )


def random_pose(rng: Generator) -> Pose:
    facing, gait = rng.choice([-1, 1]), pick(rng, stand=5, walk=2, run=1.2, sit=1.5, kneel=0.6)
    legs = {
        "stand": [(-0.06, -0.04), (0.06, 0.04)],
        "walk": [(-0.15, -0.45), (0.35, 0.1)],
        "run": [(-0.35, -1.4), (0.95, 0)],
        "sit": [(1.2, 0.1), (1.4, 0.2)],
        "kneel": [(0.8, -1.45), (1.05, -1.4)],
    }[gait]
    # Hanging, on the hip, across the chest, at the chin, reaching, waving.
    arms = np.array([(0.15, 0), (0.7, -1.5), (0.15, -1.8), (0.1, -2.75), (0.8, 0.6), (1.1, 1.7)])
    return Pose(
        yaw=facing * rng.choice([rng.uniform(0, 0.6), rng.uniform(1, 1.2)], p=(0.86, 0.14)),
        tilt=rng.normal(0, 0.15),
        wind=rng.normal(0, 0.14),
        gaze=rng.uniform(-1, 1),
        lids=rng.choice([rng.uniform(0.65, 1.05), 0], p=(0.92, 0.08)),
        mouth=rng.choice([0, rng.uniform(0.3, 1.2)]),
        arms=rng.choice(arms, 2, p=(0.36, 0.14, 0.16, 0.1, 0.12, 0.12)) + rng.normal(0, 0.13, (2, 2)),
        legs=facing * np.array(legs)[::facing] + rng.normal(0, 0.06, (2, 2)),
        lean=rng.normal(0, 0.08) + 0.25 * facing * (gait == "run"),
    )
