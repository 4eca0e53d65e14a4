"""A pair's data as SVG, which serves the dashboard, the offline page and a paper alike."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from html import escape
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.notes import in_words
from fdrcore.errors import InputError
from fdrcore.findings.pair_data import Axis, Boxes, Mosaic, PairData, Panel, Scatter, pair_data
from fdrcore.runtime.files import write_whole
from fdrcore.search.skeleton import HasSkeleton, Skeleton, as_skeleton
from fdrcore.views.export.captions import FONT_SIZE, text_width
from fdrcore.views.export.figure import INK, as_png
from fdrcore.views.export.graph_files import xml_text
from fdrcore.views.style import BLUE, GREY, ORANGE, SERIES_COLOURS

WIDTH, HEIGHT = 330, 350
LEFT, RIGHT, TOP, BOTTOM = 58, 318, 62, 282
SMALL = 11
SHADES = (*SERIES_COLOURS, GREY, "#6b4fbb", "#8a5a2b", "#3d4a5c", "#c5ccd6")


@dataclass(frozen=True)
class Picture:
    data: PairData

    @property
    def panels(self) -> list[tuple[str, str]]:
        """Each panel's SVG, and its description for someone who cannot see it."""
        subject = f"{self.data.y.name} against {self.data.x.name}"
        return [
            (_svg(_panel(self.data, panel), WIDTH), f"{subject}. {_heading(panel)}. {_effect(panel)}")
            for panel in self.data.panels
        ]

    @property
    def svg(self) -> str:
        parts = (
            f'<g transform="translate({place * WIDTH})">{_panel(self.data, panel)}</g>'
            for place, panel in enumerate(self.data.panels)
        )
        return _svg("\n".join(parts), WIDTH * len(self.data.panels))

    def _repr_svg_(self) -> str:
        return self.svg

    def render(self, path: str | PathLike[str]) -> bytes:
        """In the format that the path's suffix names."""
        if picture_suffix(path) == ".svg":
            return self.svg.encode()
        return as_png(self.svg, WIDTH * HEIGHT * len(self.data.panels))

    def save(self, path: str | PathLike[str]) -> None:
        write_whole(path, self.render(path))


def picture_suffix(path: str | PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()) not in (".svg", ".png"):
        raise InputError(f"Cannot tell the format of {str(path)!r}. End a picture's name with .svg or .png.")
    return suffix


def picture(result: Skeleton | HasSkeleton, x: Hashable, y: Hashable) -> Picture:
    """Draw the data of any two variables, plain and adjusted, with the effect and its interval.

    It is a scatter with a curve, boxes or a mosaic, as the types suggest. A link is adjusted as its effect is. For
    any other pair, the variables that separate it are held fixed in turn.

    Parameters
    ----------
    result : Skeleton or FdrResult
        The result of `learn` or `estimate_fdr`.
    x, y : column names

    Returns
    -------
    Picture
        A notebook shows it. `save(path)` writes SVG or PNG, `svg` is the text, and `data` holds the numbers.

    Examples
    --------
    >>> import fdrcore
    >>> skeleton = fdrcore.learn(fdrcore.load_network("sprinkler").sample(2000, seed=0))
    >>> drawn = fdrcore.picture(skeleton, "Sprinkler", "Rain")
    >>> [panel.held for panel in drawn.data.panels]
    [(), ('Cloudy',)]
    >>> drawn.save("pair.svg")
    """
    return Picture(pair_data(as_skeleton(result, "picture"), x, y))


def _svg(content: str, width: int) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{HEIGHT}" viewBox="0 0 {width} {HEIGHT}" '
        f'font-family="Arial, Helvetica, sans-serif" font-size="{SMALL}" fill="{INK}">'
        f'<rect width="100%" height="100%" fill="#fff"/>\n{content}\n</svg>\n'
    )


def _heading(panel: Panel) -> str:
    return f"Holding fixed {in_words(panel.held)}" if panel.held else "As it is"


def _effect(panel: Panel) -> str:
    effect, kind = panel.effect, panel.effect.name
    return f"{kind[0].upper()}{kind[1:]} {effect.figures}" if kind else "Too little variation is left to measure"


def _panel(data: PairData, panel: Panel) -> str:
    rows = f"{panel.effect.n:,} rows" + f"; {panel.effect.compared}" * bool(panel.effect.compared)
    parts = [
        _text(_heading(panel), 12, 18, WIDTH - 30, "start", 'font-size="12" font-weight="bold"'),
        _text(_effect(panel), 12, 35, WIDTH - 16, "start"),
        _text(rows, 12, 50, WIDTH - 16, "start", 'fill="#5b6677"'),
        _text(data.x.name, (LEFT + RIGHT) / 2, BOTTOM + (30 if data.y.labels else 50), RIGHT - LEFT),
        _text(data.y.name, -(TOP + BOTTOM) / 2, 14, BOTTOM - TOP, "middle", 'transform="rotate(-90)"'),
    ]
    match panel.shape:
        case Scatter() as shape:
            parts += _scatter(shape, data.x, data.y)
        case Boxes() as shape:
            parts += _boxes(shape, data.x, data.y)
        case Mosaic() as shape:
            parts += _mosaic(shape, data.x, data.y)
    return "\n".join(parts)


def _text(text: str, x: float, y: float, room: float, anchor: str = "middle", more: str = "") -> str:
    """Shortened to its room, with the whole as a tooltip."""
    whole = xml_text(text)
    shown = whole[:200]
    while len(shown) > 1 and text_width(shown) * SMALL / FONT_SIZE > room:
        shown = shown[:-2] + "…"
    title = f"<title>{escape(whole)}</title>" * (shown != whole)
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" {more}>{escape(shown)}{title}</text>'


def _pixels(values: NDArray[np.float64] | float, axis: Axis, start: float, end: float) -> NDArray[np.float64]:
    low, high = axis.limits
    return start + (end - start) * np.clip(0.03 + 0.94 * (np.asarray(values) - low) / (high - low or 1), 0, 1)


def _ticks(axis: Axis) -> list[tuple[float, str]]:
    low, high = axis.limits
    if not 0 < high - low < math.inf:
        return []
    unit = 10.0 ** math.floor(math.log10((high - low) / 5))
    step = next(unit * factor for factor in (1, 2, 5, 10, 20) if (high - low) / (unit * factor) <= 5)
    values = [step * count for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(value, f"{value:.6g}".replace("e+0", "e").replace("-", "−")) for value in values]


def _grid(axis: Axis) -> Iterator[str]:
    for value, label in _ticks(axis):
        y = float(_pixels(value, axis, BOTTOM, TOP))
        yield f'<path d="M{LEFT} {y:.1f}H{RIGHT}" stroke="#e4e8ee"/>' + _text(label, LEFT - 4, y + 4, 48, "end")


def _scatter(shape: Scatter, x: Axis, y: Axis) -> Iterator[str]:
    def places(points: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.column_stack([_pixels(points[:, 0], x, LEFT, RIGHT), _pixels(points[:, 1], y, BOTTOM, TOP)])

    yield from _grid(y)
    for value, label in _ticks(x):
        yield _text(label, float(_pixels(value, x, LEFT, RIGHT)), BOTTOM + 16, 60)
    jitter = np.random.default_rng(0).uniform(-1.5, 1.5, shape.points.shape)  # so that tied rows can be seen
    dots = (f'<circle cx="{a:.0f}" cy="{b:.0f}" r="2.2"/>' for a, b in (places(shape.points) + jitter).tolist())
    yield f'<g fill="{BLUE}" fill-opacity="0.35">{"".join(dots)}</g>'
    curve = " ".join(f"{a:.1f},{b:.1f}" for a, b in places(shape.curve).tolist())
    yield f'<polyline points="{curve}" fill="none" stroke="{ORANGE}" stroke-width="2.5" stroke-linejoin="round"/>'


def _boxes(shape: Boxes, x: Axis, y: Axis) -> Iterator[str]:
    yield from _grid(y)
    room = (RIGHT - LEFT) / len(x.labels)
    half = min(0.32 * room, 26)
    for place, (label, quantiles) in enumerate(zip(x.labels, shape.quantiles, strict=True)):
        middle, (lowest, low, median, high, highest) = LEFT + room * (place + 0.5), _pixels(quantiles, y, BOTTOM, TOP)
        yield f'<path d="M{middle:.1f} {lowest:.1f}V{highest:.1f}" stroke="{BLUE}"/>'
        yield (
            f'<rect x="{middle - half:.1f}" y="{high:.1f}" width="{2 * half:.1f}" height="{low - high:.1f}" '
            f'fill="#d5e6f6" stroke="{BLUE}"/>'
        )
        yield f'<path d="M{middle - half:.1f} {median:.1f}h{2 * half:.1f}" stroke="{ORANGE}" stroke-width="2.5"/>'
        yield _text(label, middle, BOTTOM + 16, room - 2)
        yield _text(f"{shape.counts[place]:,}", middle, BOTTOM + 30, room, more='fill="#5b6677" font-size="10"')


def _mosaic(shape: Mosaic, x: Axis, y: Axis) -> Iterator[str]:
    """A column for each label of x, as wide as its share of the rows."""
    widths, left = shape.shares.sum(axis=1) * (RIGHT - LEFT), float(LEFT)
    for share in (0, 50, 100):
        yield _text(f"{share}%", LEFT - 4, BOTTOM + (TOP - BOTTOM) * share / 100 + 4, 40, "end")
    for label, width, shares in zip(x.labels, widths, shape.shares, strict=True):
        bottom = float(BOTTOM)
        for shade, height in zip(SHADES, shares / max(shares.sum(), 1e-12) * (BOTTOM - TOP), strict=False):
            bottom -= height
            box = f'x="{left:.1f}" y="{bottom:.1f}" width="{width:.1f}" height="{height:.1f}"'
            yield f'<rect {box} fill="{shade}" stroke="#fff" stroke-width="1.5"/>'
        yield _text(label, left + width / 2, BOTTOM + 15, width)
        left += width
    across = len(y.labels) if len(y.labels) < 4 else -(-len(y.labels) // 2)
    room = (WIDTH - 24) / across
    for place, (label, shade) in enumerate(zip(y.labels, SHADES, strict=False)):
        left, line = 16 + room * (place % across), BOTTOM + 47 + 14 * (place // across)
        yield f'<rect x="{left:.1f}" y="{line - 9}" width="10" height="10" fill="{shade}"/>'
        yield _text(label, left + 14, line, room - 18, "start")
