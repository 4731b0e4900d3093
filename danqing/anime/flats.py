"""Splits the network's soft colours into one flat colour for each region, and the shading over them."""

from dataclasses import dataclass

import numpy as np

from danqing.anime.scenery import LOOSELY_DRAWN, pockets
from danqing.anime.schemes import PROPS, extended
from danqing.anime.swatches import Swatches
from danqing.anime.tally import Tally
from danqing.anime.things import dressed
from danqing.masks import blurred, without_specks
from danqing.modeling.configuration_anime import Role

STRAY = 0.2  # A patch this far in RGB from its region's colour is something else, whose outline is open.
DRAWN = 0.22  # the least share of a stray's border that is a line
LARGE_STRAY = 1 / 50  # of the page
SHADOW = np.array([0.83, 0.78, 0.86], np.float32)
SKIN_SHADOW = np.array([0.95, 0.82, 0.78], np.float32)  # A cool shadow on skin reads as a bruise.
SURE_OF_GROUND = 0.6
FEATURES = [Role.IRIS, Role.WHITE, Role.MOUTH]
HEAD = [Role.SKIN, Role.HAIR]
EYE_WHITE = np.array([[253, 252, 255]], np.float32) / 255


@dataclass(frozen=True, eq=False)
class Maps:
    """What the network makes of a sketch, each `(h, w, channels)`."""

    colours: np.ndarray
    roles: np.ndarray  # probabilities
    shading: np.ndarray  # a factor
    tone: np.ndarray  # the greys that the sketch itself has between its lines


@dataclass(frozen=True, eq=False)
class Flats:
    regions: np.ndarray
    swatches: np.ndarray  # (colours, 3) in [0, 1]
    swatch_of: np.ndarray  # each region's
    is_ground: np.ndarray  # each region's
    shade: np.ndarray  # (h, w, 3) in [0, 1], at the network's size: what the flats are multiplied by
    backdrop: np.ndarray | None = None  # at that size: a painted background, which has no flats


def _spread(values: np.ndarray, trust: np.ndarray, sigma: float) -> np.ndarray:
    """Carried from the middle of each region out to its edge, where the network's colours run together."""
    return blurred(values * trust[..., None], sigma) / blurred(trust, sigma)[..., None]


def _shade(tally: Tally, ratios: np.ndarray) -> np.ndarray:
    return _spread(ratios.clip(0, 1.2), tally.trust**2, 1.3).clip(0, 1)


def _is_feature(tally: Tally, roles: np.ndarray) -> np.ndarray:
    """Eyes and mouths are scraps that must differ from their neighbours."""
    return tally.mean(roles)[:, FEATURES].sum(1) > 0.35


def _winners(votes: np.ndarray) -> np.ndarray:
    return np.where(votes[:, Role.GROUND] > SURE_OF_GROUND, Role.GROUND, 1 + votes[:, 1:].argmax(1))


def _roles(tally: Tally, roles: np.ndarray) -> np.ndarray:
    return _winners(tally.polled(tally.mean(roles), _is_feature(tally, roles)))


def _dissent(tally: Tally, chances: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """The pixels that are sure of another choice than their region's."""
    rivals = np.take_along_axis(chances, chosen[tally.small][..., None], 2)[..., 0] < 0.4
    rivals[rivals] = chances[rivals].max(1) > 0.55
    return rivals


def _drawn(tally: Tally, strays: np.ndarray, roles: np.ndarray) -> np.ndarray:
    """A large stray from the ground needs less outline: an undrawn edge is better than a blank face."""
    on_ground = (_winners(tally.mean(roles)) == Role.GROUND)[tally.small]
    return np.where(without_specks(strays & on_ground, LARGE_STRAY * strays.size), DRAWN / 8, DRAWN)


def _face_freed(tally: Tally, roles: np.ndarray) -> Tally:
    """Parts skin from hair, which an open outline joins, or which left the ground as one stray."""
    role_of = _winners(tally.mean(roles))
    strays = _dissent(tally, roles, role_of) & np.isin(role_of, HEAD)[tally.small]
    return tally.split(strays & (roles[..., HEAD].sum(2) > 0.7), DRAWN)


def _lighting(tally: Tally, maps: Maps, role_of: np.ndarray, swatch_of: np.ndarray) -> np.ndarray:
    """Flat colours bring no light with them, so light is taken to fall from the upper left."""
    lit = tally.mean(maps.shading).clip(0.9)[tally.small] * 1.04
    (height, width), step = tally.small.shape, max(1, round(tally.small.size**0.5 / 60))
    padded = np.pad(tally.small, 2 * step, "edge")
    casts, roles = ~np.isin(role_of, [Role.GROUND, Role.SKIN, *FEATURES]), role_of[tally.small]
    shaded, own = (role_of == Role.GROUND)[padded[2 * step : -2 * step, 4 * step :]], swatch_of[tally.small]
    caster = np.where(casts, swatch_of, -1)[padded]
    for drop in {1, step, 2 * step}:  # swept, so that the shadow of a thin lock stays joined to it
        above = caster[2 * step - drop :, 2 * step - drop // 2 :][:height, :width]
        shaded |= (above >= 0) & (above != own) & (roles != Role.WHITE)
    shadow = np.where(role_of[:, None] == Role.SKIN, SKIN_SHADOW, SHADOW)[tally.small]
    return _shade(tally, maps.shading / lit) * (1 + blurred(shaded, 0.45 * step)[..., None] * (shadow - 1))


def flats_from_roles(tally: Tally, maps: Maps, palette: np.ndarray, features: np.ndarray) -> Flats:
    """`palette` has a colour for each role, and `features` is the backbone's `(rows, columns, width)`."""
    role_of = _winners(tally.mean(maps.roles))
    strays = _dissent(tally, maps.roles, role_of)
    scenery = pockets(tally, role_of == Role.GROUND, strays)
    tally = tally.split(strays | scenery, np.where(scenery, LOOSELY_DRAWN, _drawn(tally, strays, maps.roles)))
    tally = _face_freed(tally, maps.roles)
    role_of = _roles(tally, maps.roles)
    swatch_of = dressed(tally, role_of, features)
    is_ground = np.isin(swatch_of, [Role.GROUND, *PROPS])
    role_of = np.where(is_ground, Role.GROUND, np.where(role_of == Role.GROUND, Role.TOP, role_of))
    return Flats(
        tally.regions, extended(palette), swatch_of, is_ground, _lighting(tally, maps, role_of, swatch_of)
    )


def _with_eyes(
    swatches: Swatches, swatch_of: np.ndarray, role_of: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The whites of the eyes are smaller than a patch, so matching muddies them."""
    return np.r_[swatches.flats, EYE_WHITE], np.where(role_of == Role.WHITE, len(swatches.flats), swatch_of)


def flats_from_sheet(tally: Tally, maps: Maps, swatches: Swatches) -> Flats:
    """After a flat-coloured reference. Each region votes, so that a mismatched patch leaves no blot."""
    colours, roles = (values.reshape(tally.small.size, -1) for values in (maps.colours, maps.roles))
    chances = swatches.chances(colours, roles).reshape(*tally.small.shape, -1)
    strays = _dissent(tally, chances, tally.mean(chances).argmax(1))
    # A highlight may have the colour of the ground, but it has the role of the hair.
    on_ground = (tally.mean(maps.roles).argmax(1) == Role.GROUND)[tally.small]
    strays |= on_ground & (maps.roles[..., HEAD].sum(2) > 0.7)
    tally = _face_freed(tally.split(strays, _drawn(tally, strays, maps.roles)), maps.roles)
    role_of = _roles(tally, maps.roles)
    swatch_of = tally.polled(tally.mean(chances), _is_feature(tally, maps.roles)).argmax(1)
    shade = _lighting(tally, maps, role_of, swatch_of)
    return Flats(tally.regions, *_with_eyes(swatches, swatch_of, role_of), role_of == Role.GROUND, shade)


def flats_from_painting(tally: Tally, maps: Maps, swatches: Swatches) -> Flats:
    """After a painted reference, whose light and reflected colour become the shading."""
    colours = maps.colours
    apart = np.linalg.norm(blurred(colours, 1.5) - tally.mean(colours)[tally.small], axis=2) > STRAY
    tally = tally.split(apart, DRAWN / 2)
    mean, role_of = tally.mean(colours), _roles(tally, maps.roles)
    # Shading can only darken, so a flat is its region's colour in the light.
    lit = (mean + 1.1 * np.sqrt((tally.mean(colours**2) - mean**2).clip(0))).clip(0.02, 1)
    chances = swatches.chances(lit, tally.mean(maps.roles))
    tones, swatch_of = _with_eyes(swatches, chances.argmax(1), role_of)
    is_ground, own = role_of == Role.GROUND, np.isin(role_of, [Role.IRIS, Role.WHITE])[tally.small, None]
    # What the artist has shaded already is not shaded twice.
    under = (tones[swatch_of][tally.small] * maps.tone).clip(0.02)
    ratios = colours / under
    shade = _shade(tally, np.where(own, np.cbrt(ratios.mean(2, keepdims=True)), ratios))
    backdrop = None
    if not swatches.has_plain_ground:
        backdrop = _spread(colours, tally.trust * is_ground[tally.small] + 1e-4, 2)
    return Flats(tally.regions, tones, swatch_of, is_ground, shade, backdrop)
