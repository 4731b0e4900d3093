"""Which pixels of a portrait are skin, hair and clothes: the probe's guess, sharpened by colour."""

from dataclasses import dataclass

import cv2
import numpy as np

from danqing.curves import curve
from danqing.masks import (
    blurred,
    filled,
    grown,
    opened,
    shrunk,
    smoothed,
    tidied,
    touching,
    without_specks,
)
from danqing.papercut.matting import sharpened
from danqing.resizing import resize
from danqing.train.jianzhi.features import LINE, stroke
from danqing.train.jianzhi.mesh import (
    LIP_TOP,
    LOWER_LIP,
    MOUTH,
    NOSE_BASE,
    NOSE_ROOT,
    NOSE_TIP,
    SIDES,
    UPPER_LIP,
    Mesh,
    length,
)

EAR = np.array([(-2.2, -0.3), (-0.6, -0.9), (0.4, -0.95), (0.9, -0.4), (0.45, 0.4), (-0.5, 1), (-2.2, 0.7)])


@dataclass(frozen=True)
class Parts:
    person: np.ndarray
    face: np.ndarray
    skin: np.ndarray
    hair: np.ndarray
    beard: np.ndarray
    ears: list[np.ndarray]  # outlines, from the top and then away from the face
    glasses: float  # the probe's mean verdict round the eyes


def _ears(mesh: Mesh, likely: np.ndarray) -> list[np.ndarray]:
    """An ear-shaped outline on each likely patch beside the face."""
    outlines, points = [], np.argwhere(likely)[:, ::-1]
    for side in SIDES:
        axes = np.array([mesh.outwards(side), mesh.down]) * mesh.unit
        near = (points - mesh[side.ear]) @ axes.T / mesh.unit**2
        near = near[(np.abs(near - (0.15, 0.1)) < (0.55, 0.65)).all(1)]
        if len(near) > 0.07 * mesh.unit**2:
            size = np.clip(near.std(0) * 1.75, (0.13, 0.3), (0.22, 0.42))
            outlines.append(curve(mesh[side.ear] + (near.mean(0) + EAR * size) @ axes, 60))
    return outlines


def find_parts(rgb: np.ndarray, mask: np.ndarray, mesh: Mesh, coarse: dict[str, np.ndarray]) -> Parts:
    unit, shape = mesh.unit, rgb.shape[:2]
    chance = {name: blurred(resize(grid, shape), max(shape) / 110) for name, grid in coarse.items()}
    face = filled(shape, [mesh.outline])
    rows, columns = np.indices(shape)
    below_eyes = ((np.dstack([columns, rows]) - mesh[NOSE_ROOT]) @ mesh.down) / unit
    nose = mesh[[NOSE_ROOT, NOSE_TIP, 1, NOSE_BASE, *UPPER_LIP[3:6], *LOWER_LIP[3:6], 152, 50, 280]]
    front = filled(shape, [cv2.convexHull(nose.astype(np.float32))[:, 0]])

    person = sharpened(0.52 * (1 - chance["ground"]) + 0.48 * blurred(mask, 3), rgb) > 0.5
    person = smoothed(person | shrunk(face | front, 0.03 * unit), 0.06 * unit)
    person = tidied(touching(opened(person, 0.06 * unit), face), unit**2 * 0.6)

    bare = chance["skin"] + chance["ear"] + chance["glasses"] + chance["beard"] * face
    bare /= bare + chance["hair"] + chance["clothes"] + chance["beard"] * ~face + 1e-4
    middle = shrunk(face, 0.14 * unit) & (below_eyes > -0.12)
    bare = np.maximum(bare, 0.9 * blurred(middle, 0.05 * unit))
    skin = (sharpened(bare, rgb, person) > 0.5) | (shrunk(face, 0.25 * unit) & (below_eyes > -0.12))
    skin = skin | (face & (below_eyes > 0.9) & (chance["clothes"] + chance["hair"] < 0.7))
    # Smoothed as a share of the person, so that the ground does not wear it away; below the jaw, more so.
    fine, broad = (
        blurred(skin & person, k * unit) / (blurred(person, k * unit) + 1e-6) for k in (0.065, 0.15)
    )
    neck = np.clip((below_eyes - 0.8) * 3, 0, 1) * ~face
    skin = (neck * broad + (1 - neck) * fine > 0.5) & person
    skin = without_specks(skin, 0.9 * unit**2) | touching(skin, face)
    covered = without_specks(opened(person & ~skin, 0.05 * unit), 0.15 * unit**2)
    covered = without_specks(covered, 0.7 * unit**2) | touching(covered, ~shrunk(person, 0.1 * unit))
    beard = _beard(rgb, mesh, chance["beard"], person, face & (below_eyes > 0.15), below_eyes)
    # A bare cheek's edge is the mesh's clean curve, not the mask's.
    rim = person & ~covered & ~face & ~front & (below_eyes > 0) & grown(face, 0.12 * unit) & ~beard
    person = smoothed(person & ~(rim & ~opened(person & ~face, 0.07 * unit)), 0.07 * unit) | person & front

    ears = _ears(mesh, (chance["ear"] > 0.3) & person & ~face & ~beard)
    person |= grown(filled(shape, ears), 1.2 * LINE * unit)
    covered &= ~filled(shape, ears) | face
    skin = person & ~covered
    hair = covered & ~beard & smoothed(chance["hair"] > chance["clothes"], 0.15 * unit)
    eyes = filled(shape, [mesh[side.brow_top + side.cheek[3::-1]] for side in SIDES])
    return Parts(person, face, skin & ~beard, hair, beard, ears, chance["glasses"][grown(eyes, 1)].mean())


def _beard(
    rgb: np.ndarray,
    mesh: Mesh,
    chance: np.ndarray,
    person: np.ndarray,
    lower_face: np.ndarray,
    below_eyes: np.ndarray,
) -> np.ndarray:
    """Stubble and an old chin fool the probe, so a beard must also differ from the cheeks in colour."""
    unit, likely = mesh.unit, (chance > 0.5) & person
    cheeks = filled(rgb.shape, [mesh[side.cheek] for side in mesh.seen]) & lower_face & ~likely

    def unlike_cheeks(part: np.ndarray, darker: float, greyer: float) -> bool:
        """In logarithms, so that the test is the same on every skin."""
        if not part.any() or not cheeks.any():
            return False
        red, _, blue = np.median(np.log(rgb[part] + 8.0), 0) - np.median(np.log(rgb[cheeks] + 8.0), 0)
        return bool(-red > darker or blue - red > greyer)

    hangs = (likely & ~lower_face).sum() > 0.8 * unit**2
    bearded = likely.sum() > 0.6 * unit**2 and (hangs or unlike_cheeks(likely, 0.55, 0.16))
    thick = np.clip(0.8 * length(mesh[NOSE_BASE] - mesh[LIP_TOP]) / unit, 0.12, 0.22) / LINE
    wings = [stroke(mesh, mesh[side.moustache], 0.6 * thick, thick, thick, 0.7 * thick, 1) for side in SIDES]
    moustache = filled(rgb.shape, wings) & person
    verdict = chance[moustache].mean() if moustache.any() else 0
    if verdict < 0.18 or not (bearded or verdict > 0.55 or unlike_cheeks(moustache & likely, 0.6, 0.25)):
        moustache[:] = False
    if not bearded and not moustache.any():
        return moustache
    beard = (sharpened(chance, rgb, person) > 0.5) & person & (below_eyes > 0.3)
    if not bearded:
        beard &= grown(moustache, 0.14 * unit) & (
            below_eyes < ((mesh[MOUTH] - mesh[NOSE_ROOT]) @ mesh.down) / unit
        )
    beard = tidied(opened(smoothed(beard | moustache, 0.06 * unit), 0.04 * unit), 0.12 * unit**2)
    return beard | moustache
