"""Which form a reference graph has, and the simple ones: arrows, Tetrad's, GraphML and bnlearn's model strings."""

import re

from fdrcore.data.column_types.spelling import tidy
from fdrcore.data.io.dialects import filled_rows, split_rows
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
_DOT = re.compile(
    r'(?is)(?:\s|//[^\n]*+|#[^\n]*+|```[^\n]*+|/\*.*?\*/)*+((strict\s+)?((di)?graph|p?dag|[mp]ag)\b\s*("[^"]*"|\w*)\s*\{)'
)
_FAMILY = re.compile(r"\[([^][|]+)(?:\|([^][]+))?\]")


def read_graph(source: Source) -> ReferenceGraph:
    """Read a graph that you hold to be true, to score a result against.

    Parameters
    ----------
    source : path, bytes or open file
        An edge list or adjacency matrix, as text or a workbook; lines such as ``A -> B``; bnlearn's model string;
        or a file of Tetrad's, or in DOT, DAGitty, GraphML or SIF. The content decides.

    Returns
    -------
    ReferenceGraph
        With `names`, `arcs` from cause to effect, and `undirected` links.

    Examples
    --------
    >>> import fdrcore
    >>> graph = fdrcore.read_graph(b"smoking -> cancer\\nage -- weight")
    >>> graph.arcs, graph.undirected
    ((('smoking', 'cancer'),), (('age', 'weight'),))
    """
    content = read_bytes(source, MAX_GRAPH_BYTES)
    if is_workbook(content):
        return graph_in_rows(filled_rows(read_sheet(content, None)[0]))
    whole = read_text(content)
    if opening := _DOT.match(whole):
        from fdrcore.networks.formats.dot import read_dot

        return read_dot("\n" * whole.count("\n", 0, opening.start(1)) + whole[opening.start(1) :].rstrip("` \n"))
    uncommented = [line for line in whole.split("\n") if not line.lstrip().startswith(("#", "//", "```"))]
    lines = list(filter(None, map(tidy, uncommented)))
    text = "\n".join(lines)
    if "Graph Edges:" in lines or "Graph Nodes:" in lines:
        return _from_tetrad(lines)
    if text.startswith("<") and "<graphml" in text:
        return _from_graphml(text)
    if text.startswith("[") and not _FAMILY.sub("", bare := text.replace("\n", "")).strip():
        families = _FAMILY.findall(bare)
        arcs = [(parent, child) for child, parents in families for parent in parents.split(":") if parent]
        return ReferenceGraph.of(arcs, (child for child, _ in families))
    if re.match(r"/knowledge|<\?xml|<!|\{", text):
        raise InputError("This is not a graph. Give an edge list, an adjacency matrix, or a graph from Tetrad.")
    if 2 * sum(bool(_MARK.search(line[:MAX_LINE])) for line in lines) > len(lines):
        return ReferenceGraph.of(arc for line in lines for arc in _arcs_in(line))
    return graph_in_rows(filled_rows(split_rows("\n".join(uncommented))))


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
        elif section == "Graph Edges:" and " ... " not in line:  # three dots stand for no edge
            arcs += _arcs_in(re.sub(r"( (dd|nl|pd|pl)){1,4}$", "", line.partition(" [")[0].rstrip()))
    return ReferenceGraph.of(arcs, filter(None, names))


def _from_graphml(text: str) -> ReferenceGraph:
    import networkx as nx

    from fdrcore.networks.formats.xml import xml_root

    xml_root(text)
    try:
        graph = nx.parse_graphml(text).to_directed()
    except (nx.NetworkXError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"This is not valid GraphML ({error}). Export it again.") from None
    names = {node: str(own.get("name", own.get("label", node))) for node, own in graph.nodes(data=True)}
    return ReferenceGraph.of_labelled(graph.edges(), names)
