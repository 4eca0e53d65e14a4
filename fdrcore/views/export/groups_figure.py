"""The links of each group on one layout, with those that differ marked."""

import math

import numpy as np

from fdrcore.data.notes import plural
from fdrcore.findings.groups.differences import Difference
from fdrcore.search.effects.record import Effect
from fdrcore.views.analysis import Analysis
from fdrcore.views.export.captions import LINE_HEIGHT, text_width
from fdrcore.views.export.figure import MARGIN, as_png, draw_graph, framed, text_at
from fdrcore.views.live.graph import Edge, Look
from fdrcore.views.live.lines import Line
from fdrcore.views.style import GREY, ORANGE
from fdrcore.views.text.findings import differences_sentence

SAME = Look("No difference shown", "", GREY)
DIFFERENT = Look("Differs", "", ORANGE, halo=True)
KEY = "Orange with a halo: the link differs. Thicker is stronger. Dotted: no clear effect in this group."
CLEAR = math.log(0.05)
MOST_ACROSS = 3


def svg_file(analysis: Analysis) -> bytes:
    return groups_figure(analysis)[0].encode()


def png_file(analysis: Analysis) -> bytes:
    return as_png(*groups_figure(analysis))


def groups_figure(analysis: Analysis) -> tuple[str, float]:
    """Every panel has the same lines, so that a link that just missed a threshold does not pass for a difference."""
    found, level = analysis.differences, analysis.claimed_fdr
    assert found is not None
    kept = {frozenset(pair) for pair in analysis.result.skeleton.pairs[: analysis.kept].tolist()}
    links = [link for link in reversed(found.links) if link.q_value <= level or frozenset((link.x, link.y)) in kept]
    linked = {end for link in links for end in (link.x, link.y)}
    parts, far = [], np.zeros(2)
    for number, (label, size) in enumerate(zip(found.labels, found.sizes, strict=True)):
        lines = [_line(link, link.effects[number], link.q_value <= level) for link in links]
        graph, low, high = draw_graph(analysis, lines, linked)
        title = f"{found.by}: {label} ({plural(size, 'row')})"
        room = np.maximum(high - low, (220, 0)) + np.array([2 * MARGIN, MARGIN + 2 * LINE_HEIGHT])
        left, top = room * divmod(number, MOST_ACROSS)[::-1]
        parts += [f'<g font-weight="bold">{text_at(title, left, top + LINE_HEIGHT)}</g>']
        parts += [
            f'<g transform="translate({left - low[0]:.1f} {top + 2 * LINE_HEIGHT - low[1]:.1f})">',
            *graph,
            "</g>",
        ]
        far = np.maximum(far, (left + max(room[0] - 2 * MARGIN, text_width(title)), top + room[1]))
    for words in (differences_sentence(analysis), KEY):
        far = np.array([max(far[0], text_width(words)), far[1] + LINE_HEIGHT + 3])
        parts.append(text_at(words, 0, far[1]))
    return framed(parts, np.zeros(2), far)


def _line(link: Difference, effect: Effect, differs: bool) -> Line:
    look, clear = DIFFERENT if differs else SAME, effect.log_p < CLEAR
    edge = Edge((link.x, link.y), strength=effect.strength, sign=effect.sign * clear * differs)
    return Line(edge, look if clear else look._replace(dashes=(2, 3)), ("", ""))
