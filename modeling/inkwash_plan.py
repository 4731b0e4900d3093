"""The ink plan: where a painter would put line, wash and nothing, before a brush is lifted."""

from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional as F

from .blocks import broad, gaussian, luma, ramp
from .inkwash_strokes import strokes_of
from .inkwash_tone import quantiles


@dataclass(frozen=True, eq=False)
class Survey:
    """A photo as a painter sees it. Each map is `(B, 1, H, W)` in about [0, 1]."""

    line: Tensor
    wash: Tensor
    strokes: Tensor  # three maps: contours, texture strokes and dots
    worth: Tensor  # What is least worth painting is left bare first.
    care: Tensor  # how closely it must be followed: faces most, then other subjects


def _mean(maps: Tensor, weights: Tensor) -> Tensor:
    return (maps * weights).sum((2, 3), True) / (weights.sum((2, 3), True) + 1e-3)


def _slope(maps: Tensor) -> Tensor:
    return torch.stack(torch.gradient(maps, dim=(2, 3))).square().sum((0, 2))[:, None].sqrt()


def _hanging(maps: Tensor, steps: int = 9, drop: int = 4) -> Tensor:
    """Smeared downwards, and fading as it goes."""
    padded, rows = F.pad(maps, (0, 0, steps * drop, 0), "replicate"), maps.shape[2]
    fades = (-0.25 * torch.arange(steps + 1.0)).softmax(0).tolist()
    return torch.stack(
        [fade * padded[:, :, (steps - n) * drop :][:, :, :rows] for n, fade in enumerate(fades)]
    ).sum(0)


def _nearness(solid: Tensor, texture: Tensor, subject: Tensor) -> Tensor:
    """Near things lie low in the picture and show their texture; far ones stand against the sky, in haze."""
    low = (solid.mean(3, True) + 0.02).cumsum(2)
    near = 0.5 * low / low[:, :, -1:] + 0.6 * (texture / (1.5 * _mean(texture, solid) + 1e-3)).clamp(max=1)
    return near.clamp(max=1).maximum(subject)


def survey(photo: Tensor, scene: Tensor) -> Survey:
    sky, water, land, subject, face = scene.split(1, 1)
    subject = subject + face
    solid, value = ramp(land + subject, 0.3, 0.6), luma(photo) ** 0.8
    # Twigs and masts are too thin for the scene head, but are darker and sharper than any cloud.
    twigs = ramp(gaussian(value, 2) - value, 0.07, 0.16) * ramp(broad(solid, 12), 0.02, 0.15) * sky
    solid = solid.maximum((2 * gaussian(twigs, 0.8)).clamp(max=1))
    # Shadows are opened up, since a painter draws what is there and not how it is lit.
    swing = broad((value - broad(value, 8)).square() * solid, 20).sqrt()
    gain = 1 / (0.3 * swing + 0.3 * _mean(swing, solid) + 0.09)
    fine, coarse = gaussian(value, 0.6), gaussian(value, 2.5)
    texture = broad((fine - coarse).abs() * solid, 7) / (broad(solid, 7) + 0.05)
    near = _nearness(solid, texture, subject)

    valleys = (coarse - fine).relu() * gain
    edges = _slope(gaussian(photo, 1.1)) * gain
    edges = (edges - gaussian(edges, 3)).relu()
    outline = _slope(gaussian(solid, 0.9)) * ramp(gaussian(edges, 1), 0.01, 0.1)
    # In a thicket only the strongest marks are kept, or they would run together into grey.
    marks = (0.6 + 0.3 * face) * valleys + 0.45 * edges * (1 - 0.3 * subject - 0.5 * face)
    marks = 1.3 * (marks - (0.7 - 0.5 * subject) * broad(marks, 6)).relu()
    line = (marks + 0.7 * outline).tanh() * (0.55 + 0.45 * near)

    middle = _mean(value, solid + 0.02)
    spread = _mean((value - middle).square(), solid + 0.02).sqrt() + 0.04
    darkness = 0.5 * (middle - fine) / spread + 0.6 * (broad(value, 14) - fine) * gain
    # A form is dark along its crest, and runs out into mist at its foot.
    contours = (_slope(gaussian(photo, 2)) * gain * 2.5).tanh().square().maximum(outline) * solid
    described = _hanging(broad(contours + 0.5 * line * solid, 5))
    described = described / (described + 0.9 * _mean(described, solid + 0.02) + 0.005)
    wash = (1.5 * darkness + 3 * (0.5 - fine) - 0.3).sigmoid() * (0.42 + 0.58 * near)
    wash = wash * (0.1 + 1.8 * described).clamp(max=1.1).lerp(
        (0.2 + 1.1 * described).clamp(max=0.75), subject
    )
    # Near shadows are laid in as masses, which give the painting its weight.
    wash = wash.lerp(ramp(fine, 0.6, 0.15), (0.25 + 0.4 * near) * solid * (4 * described).clamp(max=1))
    # A painter leaves air round a subject, and skin bare but for eyes, brows and lips.
    wash = wash * (1 - ramp(broad(subject, 10), 0, 0.3) * ramp(subject, 0.7, 0.4) * 0.75)
    wash = wash.lerp(0.15 * wash + ramp((broad(value, 8) - fine) * gain, 0.3, 1.9), face)

    # With a subject, the rest is background; and the sheet's edges matter less than its middle.
    has_subject = ramp(_mean(ramp(subject, 0.5, 0.8), torch.ones_like(sky)), 0.02, 0.1)
    rows, columns = (torch.linspace(-1, 1, side, device=photo.device) ** 4 for side in photo.shape[2:])
    interest = broad((wash + line) * solid, 14) / (broad(solid, 14) + 0.05)
    interest = interest / (2 * _mean(interest, solid + 0.02) + 1e-3) - 0.1 * (rows[:, None] + columns)
    scenery = (0.2 + interest.clamp(0, 1)) * (1 - 0.5 * has_subject)
    # What is out of focus behind a subject is often taken for part of it.
    focused = ramp(broad(texture, 8) / (_mean(texture, subject) + 1e-4), 0.15, 0.5).maximum(
        broad(face, 30) * 5
    )
    worth = solid * scenery.lerp(0.8 + 0.4 * interest, ramp(subject, 0.35, 0.65) * focused.clamp(max=1))
    worth = worth.maximum((0.25 * water + 0.1 * sky) * (0.3 + ramp(broad(line, 3), 0.05, 0.5)))
    care = ramp(broad(face, 6), 0.1, 0.5).maximum(0.35 * broad(subject, 4))
    strokes = (
        strokes_of(photo, value, gain, solid, wash) * (1 - care) ** care.new_tensor([1, 2, 4])[:, None, None]
    )
    return Survey(line, wash, strokes, worth, care)


def bareness(seen: Survey, void: float) -> Tensor:
    """1 where the paper stays bare. `void` runs from 0, almost nowhere, to 1, all but the heart of it."""
    fifth, half = quantiles(seen.worth, 0.4 * void, 0.85)
    edge = fifth.clamp(min=0.9 * void**1.3).minimum(0.9 * half)
    return 1 - ramp(seen.worth, 0.6 * edge - 0.06, edge + 0.2)


def _terraced(wash: Tensor, tones: int = 3) -> Tensor:
    """As coats of one strength laid over each other."""
    coats = (wash * tones).floor()
    return (coats + ramp(wash * tones - coats, 0.3, 0.6)) / tones


def ink_plan(seen: Survey, wet: Tensor, void: float) -> Tensor:
    """`(B, 2, H, W)`: the tone, 1 for bare paper, and how closely the brush is to follow it."""
    # The dry manner is nearly all line. The wet one lays a few broad tones, and leaves the line to the eye.
    pooled = ramp(wet, 0.5, 1) * (1 - seen.care)
    line = (1.7 - 1.7 * wet + 0.45 * wet**2) * (0.65 + 0.35 * seen.care) * seen.line
    wash = (0.2 + 2 * wet - 1.1 * wet**2) * seen.wash.lerp(_terraced(gaussian(seen.wash, 2.2)), pooled)
    painted = 1 - bareness(seen, void)
    ink = (1 - (1 - line).clamp(min=0) * (1 - wash).clamp(min=0)) * painted
    # The blackest ink is an accent that every painting has.
    ink = (ink - 0.04).relu()
    ink = ink * (0.92 / quantiles(gaussian(ink, 1), 0.993)[0].clamp(min=0.6))
    # A wide dark slab would suffocate the picture, so mist is let into its paler parts.
    heavy, local = broad(ink, 36), broad(ink, 9)
    mist = ramp(heavy, 0.2, 0.5) * ramp(local - heavy, 0.07, -0.1) * (1 - seen.care)
    ink, painted = ink * (1 - 0.75 * mist), painted * (1 - 0.7 * mist)
    contours, texture, dots = (seen.strokes * (gaussian(painted, 1.5) * 2).clamp(max=1)).split(1, 1)
    drawn = (0.9 - 0.6 * wet) * contours + (0.65 - 0.6 * wet) * texture + 0.6 * dots
    ink = 1 - (1 - ink.clamp(max=0.97)) ** 0.92 * (-drawn).exp()
    closeness = (0.6 - 0.3 * wet).expand_as(ink).lerp(torch.ones_like(ink), 0.9 * seen.care)
    return torch.cat([1 - ink.clamp(max=0.97), closeness], 1)
