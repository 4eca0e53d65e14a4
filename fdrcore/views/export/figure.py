"""The graph as a figure for a paper: SVG with editable text, and the same picture as PNG."""

import math
from html import escape

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdrcore.errors import InputError
from fdrcore.views.analysis import UNLINKED, Analysis
from fdrcore.views.export.captions import FONT_SIZE, LINE_HEIGHT, place_captions, text_width, wrapped
from fdrcore.views.export.graph_files import xml_text
from fdrcore.views.live.graph import LOOKS, NOTES, Edge
from fdrcore.views.live.lines import Line, drawn_lines
from fdrcore.views.overlays import dot_sizes
from fdrcore.views.style import GREY
from fdrcore.views.text import wording
from fdrcore.vocabulary import ESTIMATORS

INK = "#1b2533"
RADIUS = 5.5
MARGIN = 24
LEAST_LINK = 95  # pixels; long names get longer links
MAX_VARIABLES = 5000
PNG_ZOOM = 3  # 300 dots an inch at the figure's natural size
PNG_PIXELS = 24e6
MARKS = {"cross": "M-3-3L3 3M-3 3L3-3", "plus": "M-3 0H3M0-3V3", "minus": "M-3 0H3", "equals": "M-3-1.5H3M-3 1.5H3"}
# Along the line, from its end. An arrow is hollow, and a cause filled.
END_MARKS = {
    "arrow": "M7 0l11 5v-10z",
    "cause": "M7 0l11 5v-10z",
    "later": "M7 0l11 5l-3-5l3-5z",
    "dot": "M11 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
}
ARROW_KEYS = {"arrow": ("", "arrow"), "cause": ("", "cause"), "both": ("arrow", "arrow"), "later": ("", "later")}
LANE = 7  # pixels between the links of one pair

Point = NDArray[np.float64]


def svg_file(analysis: Analysis) -> bytes:
    return _draw(analysis)[0].encode()


def png_file(analysis: Analysis) -> bytes:
    return as_png(*_draw(analysis))


def as_png(svg: str, area: float) -> bytes:
    from font_source_sans_pro import font_files_ttf
    from resvg_py import svg_to_bytes

    zoom = min(PNG_ZOOM, math.sqrt(PNG_PIXELS / area))
    # The machine's own fonts come first and cover other scripts, but a server may have none.
    fallback = font_files_ttf["SourceSansPro"]
    return svg_to_bytes(svg, zoom=zoom, font_files=[fallback], sans_serif_family="Source Sans Pro")


def _draw(analysis: Analysis) -> tuple[str, float]:
    """The SVG, and its area in pixels."""
    lines = drawn_lines(analysis)
    linked = set(analysis.result.skeleton.pairs[: analysis.kept].ravel().tolist())
    parts, low, high = draw_graph(analysis, lines, linked, dot_sizes(analysis))
    key, key_width = _key(analysis, lines, low[0], high[1] + MARGIN + FONT_SIZE)
    return framed([*parts, *key], low, np.array([max(high[0], low[0] + key_width), high[1] + MARGIN + 4 * LINE_HEIGHT]))


def framed(parts: list[str], low: Point, high: Point) -> tuple[str, float]:
    """An SVG of what lies between two corners, and its area in pixels."""
    (x, y), (width, height) = low - MARGIN, high - low + 2 * MARGIN
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{height:.0f}" '
        f'viewBox="{x:.0f} {y:.0f} {width:.0f} {height:.0f}" font-family="Arial, Helvetica, sans-serif" '
        f'font-size="{FONT_SIZE}" fill="{INK}">\n'
        f'<rect x="{x:.0f}" y="{y:.0f}" width="100%" height="100%" fill="#fff"/>'
    )
    return "\n".join([opening, *parts, "</svg>\n"]), width * height


def draw_graph(
    analysis: Analysis, lines: list[Line], linked: set[int], sizes: NDArray[np.float64] | None = None
) -> tuple[list[str], Point, Point]:
    """These lines on the analysis's layout, and the corners of all that was drawn."""
    if len(analysis.names) > MAX_VARIABLES:
        raise InputError(f"A figure can hold {MAX_VARIABLES:,} variables. Use fewer, or export the links instead.")
    captions = [wrapped(xml_text(name)) for name in analysis.labels]
    typical_width = float(np.percentile([max(map(text_width, lines)) for lines in captions], 75))
    points = analysis.layout * max(LEAST_LINK, 1.15 * typical_width)
    radii = RADIUS * (np.ones(len(points)) if sizes is None else sizes)
    pairs = np.array([line.edge.pair for line in lines], np.intp).reshape(-1, 2)
    shown = np.unique(pairs) if UNLINKED in analysis.hidden and len(pairs) else np.arange(len(points))
    shown = np.setdiff1d(shown, np.array(list(analysis.result.skeleton.nodes), np.intp))
    boxes = place_captions(points, captions, pairs, radii.max())

    parts = [_line(points[x], points[y], line, radii[[x, y]]) for (x, y), line in zip(pairs, lines, strict=True)]
    captions, points, boxes = [captions[variable] for variable in shown], points[shown], boxes[shown]
    for variable, (x, y) in zip(shown.tolist(), points.tolist(), strict=True):
        paint = f'fill="{INK}" stroke="#fff"' if variable in linked else f'fill="#fff" stroke="{GREY}"'
        title = f"<title>{escape(xml_text(analysis.labels[variable]))}</title>"
        place = f'cx="{x:.1f}" cy="{y:.1f}" r="{radii[variable]:.1f}"'
        parts.append(f'<circle {place} {paint} stroke-width="1.5">{title}</circle>')
    for caption, (left, top, right, _) in zip(captions, boxes.tolist(), strict=True):
        for number, words in enumerate(caption):
            parts.append(
                text_at(words, (left + right) / 2, top + number * LINE_HEIGHT + FONT_SIZE - 1, "middle", halo=True)
            )
    low = np.minimum(boxes[:, :2].min(axis=0), points.min(axis=0) - radii.max())
    return parts, low, np.maximum(boxes[:, 2:].max(axis=0), points.max(axis=0) + radii.max())


def _line(start: Point, end: Point, line: Line, radii: ArrayLike = (RADIUS, RADIUS)) -> str:
    look, along = line.look, (end - start) / max(float(np.hypot(*(end - start))), 1e-9)
    start, end = (point + LANE * line.edge.lane * np.array([-along[1], along[0]]) for point in (start, end))
    stroke = f'<line x1="{start[0]:.1f}" y1="{start[1]:.1f}" x2="{end[0]:.1f}" y2="{end[1]:.1f}" stroke="{look.colour}"'
    dashes = f' stroke-dasharray="{" ".join(map(str, look.dashes))}"' if look.dashes else ""
    parts = [f'{stroke} stroke-width="9" opacity="0.25"/>'] if look.halo else []
    parts.append(f'{stroke} stroke-width="{line.width:.2f}"{dashes}/>')
    if line.middle:
        parts.append(_mark(line.middle, (start + end) / 2, look.colour))
    for mark, (at, other), radius in zip(line.ends, ((start, end), (end, start)), np.asarray(radii), strict=True):
        if mark:
            angle = math.degrees(math.atan2(other[1] - at[1], other[0] - at[0]))
            place = f"translate({at[0]:.1f} {at[1]:.1f}) rotate({angle:.0f}) translate({radius - RADIUS:.1f})"
            paint = f'fill="{"#fff" if mark == "arrow" else look.colour}" stroke="{look.colour}" stroke-width="1.3"'
            parts.append(f'<path class="{mark}" transform="{place}" d="{END_MARKS[mark]}" {paint}/>')
    return "".join(parts)


def _mark(mark: str, at: Point, colour: str) -> str:
    return (
        f'<g transform="translate({at[0]:.1f} {at[1]:.1f})" stroke="{colour}">'
        f'<circle r="5.5" fill="#fff"/><path d="{MARKS[mark]}" stroke-width="1.4"/></g>'
    )


def text_at(text: str, x: float, y: float, anchor: str = "start", halo: bool = False) -> str:
    outline = ' stroke="#fff" stroke-width="3" stroke-linejoin="round" paint-order="stroke"' if halo else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{outline}>{escape(xml_text(text))}</text>'


def _key(analysis: Analysis, lines: list[Line], left: float, top: float) -> tuple[list[str], float]:
    """The legend and one line of caption, and their width."""
    parts, x = [], left
    for look in (look for look in LOOKS.values() if any(look is line.look for line in lines)):
        label = look.label if look.width else f"{look.label} (thicker is stronger)"
        parts += [
            _line(np.array([x, top - 4]), np.array([x + 30, top - 4]), Line(Edge((0, 1)), look, ("", ""))),
            text_at(label, x + 36, top),
        ]
        x += 56 + text_width(label)
    for mark in (mark for mark in ("plus", "minus") if any(mark == line.middle for line in lines)):
        parts += [_mark(mark, np.array([x + 6, top - 4]), GREY), text_at(NOTES[mark].label, x + 17, top)]
        x += 37 + text_width(NOTES[mark].label)
    for name, ends in ARROW_KEYS.items():
        if any(sorted(line.ends) == list(ends) for line in lines):
            sample = Line(Edge((0, 1)), NOTES[name]._replace(mark=""), ends)
            parts += [_line(np.array([x, top - 4]), np.array([x + 36, top - 4]), sample, (0, 0))]
            parts += [text_at(NOTES[name].label, x + 42, top)]
            x += 62 + text_width(NOTES[name].label)
    result, (scale, value) = analysis.result, analysis.threshold
    claim, _ = wording.claim(result, analysis.kept, analysis.fdr)
    method = f"{wording.search_name(result.skeleton.settings)}, {ESTIMATORS[result.estimator].short}"
    caption = f"{claim} ({method}, {scale} = {value:.3g}, n = {result.skeleton.data.n_rows:,})."
    notes = " ".join(overlay.note for overlay in analysis.shown_overlays if overlay.note)
    parts += [text_at(words, left, top + row * LINE_HEIGHT) for row, words in ((1.6, caption), (2.8, notes)) if words]
    return parts, max(x - left, text_width(caption), text_width(notes))
