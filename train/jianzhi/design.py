"""Stacks a portrait's parts and features into its design, and into the maps that the finder learns."""

import cv2
import numpy as np

from danqing.curves import ellipse, ribbon
from danqing.masks import blurred, filled, grown, opened, shrunk, smoothed, without_specks
from danqing.modeling.configuration_papercut import HEART_RADIUS
from danqing.train.jianzhi import features
from danqing.train.jianzhi.features import LINE, Feature, stroke
from danqing.train.jianzhi.glasses import glasses
from danqing.train.jianzhi.mesh import BELOW_TEETH, LOWER_LIP, Mesh
from danqing.train.jianzhi.parts import Parts, find_parts


def _laid_on(paper: np.ndarray, feature: Feature) -> np.ndarray:
    shape = paper.shape
    cuts = filled(shape, feature.cuts) & ~filled(shape, feature.inset)
    return (paper | filled(shape, feature.paper + feature.ties)) & ~cuts & ~filled(shape, feature.glints)


def _contours(parts: Parts, mesh: Mesh) -> np.ndarray:
    """The line round bare skin, the jaw with its shadow, and the curl of each ear."""
    line = LINE * mesh.unit
    rows, columns = np.indices(parts.face.shape)
    below_temples = (np.dstack([columns, rows]) - mesh.centre) @ mesh.down > -0.72 * mesh.unit
    drop = np.eye(2, 3)
    drop[:, 2] = mesh.down * 0.1 * mesh.unit
    shadow = cv2.warpAffine(parts.face.astype(np.uint8), drop, parts.face.shape[::-1]) > 0
    jaw = (grown(parts.face, 0.9 * line) | shadow) & ~shrunk(parts.face, 0.3 * line) & below_temples
    curls = [ribbon(ear, 0.55 * line) for ear in parts.ears]
    for ear in parts.ears:
        middle = ear[16:44].mean(0)
        if (filled(parts.face.shape, [ear]) & ~parts.face).sum() > 0.26 * mesh.unit**2:
            curl = middle + 0.4 * (ear[[4, 17, 28, 42]] - middle)
            curls.append(stroke(mesh, [ear[2], *curl], 1, 1.1, 1.3, 0.3))
    curled = filled(parts.face.shape, curls) & ~parts.face
    return (jaw | curled | ~shrunk(parts.person, 1.3 * line)) & parts.person


def draw_design(
    rgb: np.ndarray, mask: np.ndarray, landmarks: np.ndarray, coarse: dict[str, np.ndarray]
) -> dict[str, np.ndarray]:
    """Boolean maps at the size of `rgb`: "paper", and one under each of the finder's names."""
    mesh, shape = Mesh(landmarks), rgb.shape[:2]
    parts, line = find_parts(rgb, mask, mesh, coarse), LINE * mesh.unit
    light = np.log(blurred(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), 0.01 * mesh.unit) + 8)
    spectacles, shaded = glasses(mesh, rgb, light, parts.glasses)
    eyes = [] if shaded else [features.eye(mesh, side) for side in mesh.seen]
    brows = [features.brow(mesh, side, features.brow_weight(mesh, light)) for side in mesh.seen]
    nose, lips = features.nose(mesh), features.lips(mesh)
    folds = Feature() if parts.beard.any() else features.smile_lines(mesh, light)

    def extent(*drawn: Feature) -> np.ndarray:
        return filled(shape, [outline for feature in drawn for outline in feature.paper])

    # Beard and fringe stand back, so that lips and eyes are not lost in them.
    lower_lip = filled(shape, [mesh[LOWER_LIP + BELOW_TEETH[::-1]]])
    clear = (
        grown(lower_lip, 1.2 * line) | extent(lips) | grown(filled(shape, nose.paper), line)
    ) & parts.beard
    clear |= grown(extent(*eyes), 1.3 * line)
    solid = opened(parts.person & ~parts.skin & ~clear, 0.7 * line)
    paper = without_specks(solid, 0.03 * mesh.unit**2) | _contours(parts, mesh)
    roomy = without_specks(opened(~paper, 0.6 * line), 0.012 * mesh.unit**2)
    paper |= ~grown(roomy, 0.8 * line)  # Slivers between two lines close up.
    marks = np.zeros(shape, bool)
    for feature in (*brows, nose, folds, lips, *eyes):
        marks = _laid_on(marks, feature)
    paper |= marks & parts.person & grown(parts.face | extent(nose, lips), line)
    paper = smoothed(_laid_on(paper, spectacles), 0.2 * line)
    return {
        "paper": paper,
        "person": parts.person,
        "skin": parts.skin,
        "hair": parts.hair | parts.beard,
        "face": parts.face & parts.person,
        "heart": filled(shape, [ellipse(mesh.centre, *[HEART_RADIUS * mesh.unit] * 2)]),
        "cheeks": filled(shape, [mesh[side.cheek] for side in mesh.seen]),
        "eyes": extent(*eyes),
        "irises": extent(*eyes) & filled(shape, [pupil for eye in eyes for pupil in eye.inset]),
        "brows": extent(*brows),
        "nose": extent(nose, folds),
        "lips": _laid_on(np.zeros(shape, bool), lips),
        "glasses": extent(spectacles),
    }
