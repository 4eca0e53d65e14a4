"""The kept links for other graph programs: GraphML for Gephi, Cytoscape and igraph, and DOT for Graphviz."""

import re
from io import BytesIO

from fdrcore.views.analysis import Analysis

POINTS = 100  # the length of a typical link
DOT_ATTRIBUTES = ("p_value", "q_value", "strength", "sign")


def xml_text(name: object) -> str:
    """XML cannot hold control characters, even escaped."""
    return re.sub("[\x00-\x1f\ud800-\udfff\ufffe\uffff]", " ", str(name))


def graphml_file(analysis: Analysis) -> bytes:
    import networkx as nx

    data = analysis.result.skeleton.data
    graph = nx.Graph(**analysis.level, estimated_fdr=analysis.fdr)
    for name, kind, (x, y) in zip(data.names, data.kinds, (POINTS * analysis.layout).tolist(), strict=False):
        graph.add_node(xml_text(name), label=xml_text(name), kind=kind, x=round(x, 1), y=round(y, 1))
    for link in analysis.links.to_dict("records"):
        ends = xml_text(link.pop("x")), xml_text(link.pop("y"))
        graph.add_edge(*ends, **{key: value for key, value in link.items() if value == value})  # NaN is left out
    file = BytesIO()
    nx.write_graphml(graph, file, named_key_ids=True)
    return file.getvalue()


def dot_file(analysis: Analysis) -> bytes:
    """`neato -n` keeps the positions, and `dot` makes its own."""
    lines = ["graph links {", '  node [shape=box, style=rounded, fontname="Helvetica"];']
    for name, (x, y) in zip(analysis.result.skeleton.data.names, (POINTS * analysis.layout).tolist(), strict=False):
        label = _quoted(str(name).replace("&", "&amp;"))  # Graphviz reads entities in a label
        lines.append(f'  {_quoted(name)} [label={label}, pos="{1.4 * x:.0f},{-y:.0f}"];')
    for link in analysis.links.to_dict("records"):
        attributes = [f'{key}="{link[key]:.6g}"' for key in DOT_ATTRIBUTES if link[key] == link[key]]
        attributes.append("style=dashed" if link["assumed"] else f"penwidth={1 + 3 * link['strength']:.2f}")
        lines.append(f"  {_quoted(link['x'])} -- {_quoted(link['y'])} [{', '.join(attributes)}];")
    return "\n".join([*lines, "}", ""]).encode()


def _quoted(name: object) -> str:
    return '"' + xml_text(name).replace("\\", "\\\\").replace('"', '\\"') + '"'
