"""The fixed set of colours that a reference offers, so that every page flatted from it gets the same ones."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from danqing.modeling.configuration_anime import Role
from danqing.resizing import resize

MOST_TONES = 48
ALIKE = 0.04  # Colours this near in RGB are one tone.
SPREAD = 0.11  # how far in RGB a matched colour usually is from the right one
LEVELS = 32  # of each channel, in the histogram
FLAT = 0.8  # the share of a flat-coloured figure that its commonest tones cover
FLAT_TONES = 14
EXACT = 0.03  # how near a flat colour stays to its tone
PLAIN = 0.85  # the share of a plain background that is one colour
# The least share of a reference in which a role counts as seen.
SEEN = np.array([8e-6 if role in (Role.IRIS, Role.WHITE, Role.MOUTH) else 1e-3 for role in Role])
ON_A_SHEET = 0.1  # of that: a few pixels of a flat colour are enough


@dataclass(frozen=True, eq=False)
class Swatches:
    tones: np.ndarray  # (tones, 3) in [0, 1]
    lit: np.ndarray  # for each tone, the one of which it is the shadow, or itself
    shares: np.ndarray  # (roles, tones): how each role is coloured; zeros for a role that is not seen
    is_flat: bool  # as a character sheet is, and a painting is not

    @property
    def has_plain_ground(self) -> bool:
        return bool(self.shares[Role.GROUND].max() > PLAIN)

    @property
    def flats(self) -> np.ndarray:
        """The tones that are no shadows."""
        return self.tones[np.unique(self.lit)]

    def of_role(self, role: Role) -> int | None:
        """The tone that most of the role has in the light."""
        return int(np.bincount(self.lit, self.shares[role]).argmax()) if self.shares[role].any() else None

    def chances(self, colours: np.ndarray, roles: np.ndarray) -> np.ndarray:
        """`(n, flats)`, for `(n, 3)` matched colours and the probabilities of their roles."""
        apart = cdist(colours, self.tones, "sqeuclidean").astype(np.float32)
        apart += 6 * SPREAD**2
        # Heavy tails, since a mismatched colour may be any distance from the right one.
        chances = roles @ (self.shares + (0.005 if self.is_flat else 0.02))
        for _ in range(3):
            chances /= apart
        lit = np.unique(self.lit)
        chances = chances @ (self.lit[:, None] == lit).astype(np.float32)
        chances /= chances.sum(1, keepdims=True)
        # Smaller than a patch, it is matched with the face.
        if (iris := self.of_role(Role.IRIS)) is not None:
            chances *= 1 - roles[:, Role.IRIS, None]
            chances[:, lit == iris] += roles[:, Role.IRIS, None]
        return chances


def _histogram(rgb: np.ndarray, roles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`(bins, 3)` colours, and `(roles, bins)` shares of the picture. Lines and edges count for little."""
    rows, columns = 2 * roles.shape[0], 2 * roles.shape[1]
    fine = resize(rgb, (3 * rows, 3 * columns))
    edges = cv2.morphologyEx(fine, cv2.MORPH_GRADIENT, np.ones((3, 3)))[1::3, 1::3].sum(2).ravel()
    pixels, evenness = fine[1::3, 1::3].reshape(-1, 3), 1 / (1 + (edges / 40) ** 2)
    bins = (pixels.astype(int) * LEVELS // 256) @ (LEVELS**2, LEVELS, 1)
    totals = np.bincount(bins, evenness)
    used = totals > 0
    colours = np.stack([np.bincount(bins, channel * evenness)[used] for channel in pixels.T], 1)
    sure = [resize(chance, (rows, columns)).ravel() ** 2 for chance in roles.transpose(2, 0, 1)]
    counts = np.stack([np.bincount(bins, chance * chance * evenness)[used] for chance in sure])
    return (colours / totals[used, None]).round().astype(np.float32) / 255, counts / len(pixels)


def _tones(colours: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The commonest colours, with a preference for those unlike any yet chosen."""
    chosen, distances = list[int](), np.ones(len(colours))
    while len(chosen) < MOST_TONES and (appeal := weights * distances * (distances > ALIKE)).any():
        chosen.append(int(appeal.argmax()))
        distances = np.minimum(distances, np.linalg.norm(colours - colours[chosen[-1]], axis=1))
    return colours[chosen]


def _lit(tones: np.ndarray, shares: np.ndarray, is_flat: bool) -> np.ndarray:
    """A shadow is a little darker in every channel than a tone that the same role has much of."""
    ratios = (tones[:, None] + 0.05) / (tones + 0.05)
    darker = (ratios.min(2) > 0.62) & (ratios.max(2) < 1.02) & (np.ptp(ratios, axis=2) < 0.17)
    own = shares[shares.argmax(0)]  # for each tone, how its chief role is coloured
    candidates = darker & (own > 0.3 * own.diagonal()[:, None]) & (own > 0.08)
    if not is_flat:  # A painting's clothes hold every step from dark to light, and few of them are shadows.
        head, clothes = shares[[Role.SKIN, Role.HAIR]].max(0), shares[[Role.TOP, Role.BOTTOM]].max(0)
        candidates &= (head > 4 * clothes)[:, None]
    lit = np.arange(len(tones))
    for tone in np.argsort(-tones.sum(1)):  # A shadow's own shadow is no longer the same colour.
        lighter = np.flatnonzero(candidates[tone] & (lit == np.arange(len(tones))))
        lit[tone] = lighter[tones[lighter].sum(1).argmax()] if len(lighter) else tone
    return lit


def _iris_like(colours: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """An iris is smaller than a patch. Its colour is found nowhere else, and is neither grey nor pale."""
    only_there = counts[Role.IRIS] / (counts.sum(0) + 1e-12)
    return only_there**2 * (np.ptp(colours, axis=1) ** 2 + 1e-3) * (1 - colours.min(1)) ** 4


def read_swatches(rgb: np.ndarray, roles: np.ndarray) -> Swatches:
    """`roles` is `(h, w, roles)` probabilities, at any size."""
    colours, counts = _histogram(rgb, roles)
    seen, figure = counts.sum(1) / SEEN, counts[1:].sum(0)
    counts[Role.IRIS] *= _iris_like(colours, counts)
    shares = counts * (seen[:, None] > ON_A_SHEET) / (counts.sum(1, keepdims=True) + 1e-20)
    tones = _tones(colours, (counts.sum(1) ** 0.5 + 0.05) @ shares + 1e-6 * counts.sum(0) + 1e-12)
    distances = cdist(colours, tones)
    nearest = np.eye(len(tones))[distances.argmin(1)]
    exact = distances.min(1) < EXACT * colours[figure.argsort()[-100:]].max()  # or all dim pictures were flat
    covered = np.sort((figure * exact) @ nearest)[-FLAT_TONES:].sum()
    shares = (shares @ nearest).astype(np.float32)
    is_flat = bool(covered > FLAT * figure.sum())
    shares[seen <= (ON_A_SHEET if is_flat else 1)] = 0
    return Swatches(tones, _lit(tones, shares, is_flat), shares, is_flat)
