"""Where each variable's name goes in a still picture, clear of the links and of the other names."""

import textwrap
from collections.abc import Sequence
from unicodedata import east_asian_width

import numpy as np
from numpy.typing import NDArray

FONT_SIZE = 13
LINE_HEIGHT = 15
LINE_LETTERS = 22
MOST_LINES = 3
SIDES = np.array([(0, 1), (0, -1), (1, 0), (-1, 0), (1, 1), (-1, 1), (1, -1), (-1, -1)])  # best first
LINK_POINTS = 24
NAME_COST = 12  # covering a name or a variable is as bad as this many points of a link

Array = NDArray[np.float64]


def wrapped(name: str) -> list[str]:
    return textwrap.wrap(name, LINE_LETTERS, max_lines=MOST_LINES, placeholder="…") or [""]


def text_width(text: str) -> float:
    """In pixels, roughly, for a font like Arial."""

    def ems(letter: str) -> float:
        if east_asian_width(letter) in "WF":
            return 1.0
        return 0.3 if letter in " .,:;'|!()iljtfrI" else 0.72 if letter.isupper() or letter in "mw" else 0.56

    return FONT_SIZE * sum(map(ems, text))


def place_captions(points: Array, captions: Sequence[Sequence[str]], pairs: NDArray[np.intp], radius: float) -> Array:
    """Left, top, right and bottom of each caption. Each takes its least crowded side, twice over."""
    halves = np.array([(max(map(text_width, lines)), LINE_HEIGHT * len(lines)) for lines in captions]) / 2
    shares = np.linspace(0, 1, LINK_POINTS)[:, None, None]
    on_links = (shares * points[pairs[:, 0]] + (1 - shares) * points[pairs[:, 1]]).reshape(-1, 2)
    clearance = (radius + 3) / np.linalg.norm(SIDES, axis=1, keepdims=True)
    options = points[:, None] + SIDES * (halves[:, None] + clearance)

    def overlaps(variable: int, centres: Array, reach: Array) -> NDArray[np.intp]:
        near = (np.abs(centres - points[variable]) < reach + 2 * halves[variable] + radius + 3).all(axis=1)
        limits = np.broadcast_to(reach + halves[variable], centres.shape)[near]
        return (np.abs(options[variable, :, None] - centres[near]) < limits).all(axis=2).sum(axis=1)

    fixed_costs = [
        overlaps(variable, on_links, np.ones(2))
        + NAME_COST * overlaps(variable, points, np.full(2, radius - 1))
        + np.arange(len(SIDES)) / len(SIDES)
        for variable in range(len(points))
    ]
    centres = np.full(points.shape, np.inf)
    for variable in [*range(len(points))] * 2:
        centres[variable] = np.inf
        centres[variable] = options[
            variable, np.argmin(fixed_costs[variable] + NAME_COST * overlaps(variable, centres, halves))
        ]
    return np.hstack([centres - halves, centres + halves])
