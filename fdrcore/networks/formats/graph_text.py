"""Reference graphs as text: arrows, Tetrad's graphs, DOT, GraphML and bnlearn's model strings."""

import re

from fdrcore.data.column_types.spelling import tidy
from fdrcore.data.io.dialects import split_rows
from fdrcore.data.io.sources import Source, read_bytes, read_text
from fdrcore.data.io.workbooks import is_workbook, read_sheet
from fdrcore.errors import InputError
from fdrcore.limits import MAX_GRAPH_BYTES
from fdrcore.networks.formats.graph_tables import graph_in_rows
from fdrcore.networks.reference import ReferenceGraph

MAX_LINE = 2000
# Tetrad ends an edge with -, > or o. Only a plain arrow gives a direction.
_MARK = re.compile(r"(?<=\s)[-<o][-=][->o](?=\s)|<-+>|-+>|<-+|--+|[→←↔—]")
_FORWARD, _BACKWARD = re.compile("-+>|→"), re.compile("<-+|←")
_QUOTED = r'"(?:[^"\\]|\\.)*+"'
_DOT_TOKEN = re.compile(rf"{_QUOTED}|\[(?:{_QUOTED}|[^][\"])*+\]|<->|->|<-|--|[\w.]+|[{{}}]")
_FAMILY = re.compile(r"\[([^][|]+)(?:\|([^][]+))?\]")


def read_graph(source: Source) -> ReferenceGraph:
    """An edge list or adjacency matrix, lines such as A -> B, or a file of Tetrad's, Graphviz's or in GraphML."""
    content = read_bytes(source, MAX_GRAPH_BYTES)
    if is_workbook(content):
        return graph_in_rows([list(map(str, row)) for row in read_sheet(content, None)[0]])
    uncommented = [line for line in read_text(content).split("\n") if not line.lstrip().startswith(("#", "//", "```"))]
    lines = list(filter(None, map(tidy, uncommented)))
    text = "\n".join(lines)
    if "Graph Edges:" in lines or "Graph Nodes:" in lines:
        return _from_tetrad(lines)
    if text.startswith("<") and "<graphml" in text:
        return _from_graphml(text)
    if re.match(r"(?i:(strict )?(di)?graph|p?dag)\b[^\n,{]*\s?\{", text):
        return _from_dot(text)
    if text.startswith("[") and not _FAMILY.sub("", bare := text.replace("\n", "")).strip():
        families = _FAMILY.findall(bare)
        arcs = [(parent, child) for child, parents in families for parent in parents.split(":") if parent]
        return ReferenceGraph.of(arcs, (child for child, _ in families))
    if re.match(r"/knowledge|<\?xml|<!|\{", text):
        raise InputError("This is not a graph. Give an edge list, an adjacency matrix, or a graph from Tetrad.")
    if 2 * sum(bool(_MARK.search(line[:MAX_LINE])) for line in lines) > len(lines):
        return ReferenceGraph.of(arc for line in lines for arc in _arcs_in(line))
    return graph_in_rows(split_rows("\n".join(uncommented)))


def _arcs_of(one: str, mark: str, other: str) -> list[tuple[str, str]]:
    return [(one, other)] * (not _BACKWARD.fullmatch(mark)) + [(other, one)] * (not _FORWARD.fullmatch(mark))


def _arcs_in(line: str) -> list[tuple[str, str]]:
    """One link, or a chain such as A -> B <- C."""
    text = re.sub(r"^\d+\.\s+", "", line[:MAX_LINE])
    names, marks = [name.strip(' ;,"') for name in _MARK.split(text)], _MARK.findall(text)
    if not marks or not all(names) or len(line) > MAX_LINE:
        raise InputError(f"The line {line[:80]!r} is not a link such as A -> B. Correct or remove it.")
    return [arc for link in zip(names, marks, names[1:], strict=False) for arc in _arcs_of(*link)]


def _from_tetrad(lines: list[str]) -> ReferenceGraph:
    names, arcs, section = [], [], ""
    for line in lines:
        if line.endswith(":") or re.match(r"(Graph|Node|Ambiguous|Underline|Dotted) [\w ]+:", line):
            section = line
        elif section == "Graph Nodes:":
            names += [name.strip(' ()"') for name in line.split(";" if ";" in line else ",")]
        elif section == "Graph Edges:":
            arcs += _arcs_in(re.sub(r"( (dd|nl|pd|pl)){1,4}$", "", line.partition(" [")[0].rstrip()))
    return ReferenceGraph.of(arcs, filter(None, names))


def _from_dot(text: str) -> ReferenceGraph:
    tokens, arcs = _DOT_TOKEN.findall(text), []
    for one, mark, other in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if _MARK.fullmatch(mark):
            if {one[0], other[0]} & set("{}["):
                raise InputError("The graph links a group in braces. Write each of its links as A -> B.")
            one, other = (re.sub(r"\\(.)", r"\1", name[1:-1]) if name[0] == '"' else name for name in (one, other))
            arcs += _arcs_of(one, mark, other)
    if tokens[-1] != "}":
        raise InputError("The graph does not end with }. Check that the file is complete.")
    return ReferenceGraph.of(arcs)


def _from_graphml(text: str) -> ReferenceGraph:
    import networkx as nx

    from fdrcore.networks.formats.xml import xml_root

    xml_root(text)
    try:
        graph = nx.parse_graphml(text).to_directed()
    except (nx.NetworkXError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"This is not valid GraphML ({error}). Export it again.") from None
    names = {node: str(own.get("name", own.get("label", node))) for node, own in graph.nodes(data=True)}
    return ReferenceGraph.of(((names[one], names[other]) for one, other in graph.edges()), names.values())
