"""Which lines a graph has, and how each looks. The live view and the still pictures both draw these."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from fdrcore.evaluation.scoring import Evaluation
from fdrcore.evaluation.truth import ordered
from fdrcore.fdr.result import FdrResult
from fdrcore.views.analysis import Analysis, link_keys
from fdrcore.views.live.graph import LOOKS, Edge, Look
from fdrcore.views.overlays import end_marks

# The look of a link of each kind, by which searches keep it: neither, this one, the first one, both.
KINDS = {
    "link": (None, "added", "dropped", "link"),
    "lagged": (None, "added", "dropped", "lagged"),
    "between": (None, "added", "dropped", "between"),
    "true": ("missed", "added", "dropped", "true"),
    "true again": (None, "added", "dropped", "true"),  # at another lag or level, which no truth misses
    "false": (None, "added false", "dropped", "false"),
    "assumed": ("assumed",) * 4,
    "derived": ("derived",) * 4,
    "twin": (None,) * 4,  # within one node, or of a kind that is not drawn
}
SIGN_MARKS = {1: "plus", -1: "minus", 0: ""}


class Line(NamedTuple):
    """An edge as it is drawn at one threshold."""

    edge: Edge
    look: Look
    ends: Sequence[str]  # the mark at each end of `edge.pair`, or ""

    @property
    def middle(self) -> str:
        return self.look.mark or ("" if self.look.width else SIGN_MARKS[self.edge.sign])

    @property
    def width(self) -> float:
        return self.look.width or self.edge.width


def edges_of(results: Sequence[FdrResult], evaluation: Evaluation | None) -> list[Edge]:
    """The first result's links in rank order, then those that only the others have, then the true ones left."""
    true_links = evaluation.truth.links if evaluation else frozenset()
    edges: dict[Hashable, Edge] = {}
    for index, result in enumerate(results):
        skeleton = result.skeleton
        for rank, (key, (x, y)) in enumerate(zip(link_keys(skeleton), skeleton.pairs.tolist(), strict=True)):
            is_true = any(ordered(*pair) in true_links for pair in product(*skeleton.ends(rank)))
            kind = "lagged" if skeleton.lag[rank] else "between" if skeleton.level[rank] == "between" else "link"
            kind = "true" if is_true else "false" if evaluation else kind
            kind = "derived" if skeleton.derived[rank] else kind
            kind = "assumed" if skeleton.assumed[rank] else kind
            strength, sign = float(skeleton.strength[rank]), int(skeleton.sign[rank])
            edge = edges.get(key) or Edge((x, y), kind, (None,) * len(results), strength, sign)
            edges[key] = edge._replace(ranks=(*edge.ranks[:index], rank, *edge.ranks[index + 1 :]))
    never_found = set(evaluation.never_found if evaluation else ()) - {ordered(*edge.pair) for edge in edges.values()}
    return [*_in_lanes(edges.values()), *(Edge(pair, "true") for pair in sorted(never_found))]


def _in_lanes(edges: Iterable[Edge]) -> Iterator[Edge]:
    """A pair's strongest link is on the straight line, and the others are beside it on alternate sides."""
    earlier = Counter[tuple[int, int]]()
    for edge in edges:
        count = earlier[pair := ordered(*edge.pair)]
        earlier[pair] += 1
        edge = edge._replace(kind="true again") if count and edge.kind == "true" else edge
        yield edge._replace(lane=(count + 1) // 2 * (-1) ** (count + (pair != edge.pair)))


def analysis_edges(analysis: Analysis) -> list[Edge]:
    """With each twin's lines at the node that it shares."""
    nodes = analysis.result.skeleton.nodes
    results, edges = [analysis.result, *filter(None, [analysis.before])], []
    drawn = [[each.draws(one.skeleton) for one in results] for each in analysis.shown_overlays if each.draws]
    for edge in edges_of(results, analysis.evaluation):
        left_out = any(
            rank is not None and not own[rank] for masks in drawn for rank, own in zip(edge.ranks, masks, strict=False)
        )
        x, y = (nodes.get(end, end) for end in edge.pair)
        edges.append(edge._replace(kind="twin") if x == y or left_out else edge._replace(pair=(x, y)))
    return edges


def looks_by_keepers(analysis: Analysis) -> dict[str, Sequence[str | None]]:
    """For each kind of edge, its look by which searches keep it. Bit i stands for search i."""
    return {kind: looks if analysis.before else looks[::3] for kind, looks in KINDS.items()}


def drawn_lines(analysis: Analysis) -> list[Line]:
    """What the live view draws at the analysis's threshold."""
    counts = [analysis.kept, *([analysis.before.count(q=analysis.q)] if analysis.before else [])]
    looks, marks = looks_by_keepers(analysis), end_marks(analysis, analysis.shown_overlays)
    lines = []
    for number, edge in enumerate(analysis_edges(analysis)):
        keepers = sum((rank is not None and rank < counts[index]) << index for index, rank in enumerate(edge.ranks))
        if (look := looks[edge.kind][keepers]) and look not in analysis.hidden:
            lines.append(Line(edge, LOOKS[look], marks.get(number, ("", "")) if keepers & 1 else ("", "")))
    return lines
