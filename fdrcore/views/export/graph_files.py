"""The kept links for other graph programs: GraphML for Gephi, Cytoscape and igraph, and DOT for Graphviz."""

import re
from io import BytesIO

import numpy as np
import pandas as pd

from fdrcore.views.analysis import Analysis
from fdrcore.views.export.spreadsheets import flat
from fdrcore.views.overlays import end_marks
from fdrcore.views.style import GREEN

POINTS = 100  # the length of a typical link
DOT_ATTRIBUTES = (
    "p_value",
    "q_value",
    "effect",
    "strength",
    "sign",
    "stability",
    "arrow_q",
)  # and columns that start so
DOT_ENDS = {"": "none", "arrow": "empty", "cause": "normal", "later": "vee", "dot": "dot"}


def xml_text(name: object) -> str:
    """XML cannot hold control characters, even escaped."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", str(name))


def graphml_file(analysis: Analysis) -> bytes:
    import networkx as nx

    data = analysis.result.skeleton.data
    repeats = len(np.unique(np.sort(analysis.result.skeleton.pairs[: analysis.kept]), axis=0)) < analysis.kept
    graph = (nx.MultiGraph if repeats else nx.Graph)(**analysis.level, estimated_fdr=analysis.fdr)
    nodes = zip(data.names, analysis.labels, data.kinds, (POINTS * analysis.layout).tolist(), strict=False)
    for name, label, kind, (x, y) in nodes:
        graph.add_node(xml_text(name), label=xml_text(label), kind=kind, x=round(x, 1), y=round(-y, 1))
    for link in flat(analysis.links).to_dict("records"):
        ends = xml_text(link.pop("x")), xml_text(link.pop("y"))
        known = {key: value for key, value in link.items() if not pd.isna(value)}
        graph.add_edge(*ends, **{key: xml_text(each) if isinstance(each, str) else each for key, each in known.items()})
    file = BytesIO()
    nx.write_graphml(graph, file, named_key_ids=True)
    # NetworkX spells truth values as Python does, and GraphML's schema does not allow that.
    flags = "|".join(analysis.links.select_dtypes(bool)).encode()
    return re.sub(rb'<data key="(?:%s)">(?:True|False)<' % flags, lambda found: found[0].lower(), file.getvalue())


def dot_file(analysis: Analysis) -> bytes:
    """`neato -n` keeps the positions, and `dot` makes its own."""
    names, marks = analysis.result.skeleton.data.names, end_marks(analysis, analysis.shown_overlays)
    lines = ["graph links {", '  node [shape=box, style=rounded, fontname="Helvetica"];']
    nodes = {names[twin]: names[node] for twin, node in analysis.result.skeleton.nodes.items()}
    for name, label, (x, y) in zip(names, analysis.labels, (POINTS * analysis.layout).tolist(), strict=False):
        if name in nodes:
            continue
        label = _quoted(label.replace("&", "&amp;"))  # Graphviz reads entities in a label
        lines.append(f'  {_quoted(name)} [label={label}, pos="{1.4 * x:.0f},{-y:.0f}"];')
    for rank, link in enumerate(analysis.links.to_dict("records")):
        numbers = {key: value for key, value in link.items() if key.startswith(DOT_ATTRIBUTES) and _is_number(value)}
        attributes = [f'{key}="{value:.6g}"' for key, value in numbers.items()]
        line = "derived=true, style=dotted" if link["derived"] else f"penwidth={1 + 3 * numbers.get('strength', 0):.2f}"
        attributes.append("style=dashed" if link["assumed"] else line)
        attributes += [f"{key}={link[key]}" for key in ("lag", "level") if link[key]]
        if link.get("added"):
            attributes.append(f'added=true, color="{GREEN}"')
        if rank in marks:
            attributes.append("dir=both, arrowtail={}, arrowhead={}".format(*map(DOT_ENDS.get, marks[rank])))
        first, second = (nodes.get(link[end], link[end]) for end in "xy")
        if first != second:
            lines.append(f"  {_quoted(first)} -- {_quoted(second)} [{', '.join(attributes)}];")
    return "\n".join([*lines, "}", ""]).encode()


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not pd.isna(value)


def _quoted(name: object) -> str:
    return '"' + xml_text(name).replace("\\", "\\\\").replace('"', '\\"') + '"'
