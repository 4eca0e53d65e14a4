"""Graphviz's DOT language, and the dialect of it that DAGitty writes."""

import re
from html import unescape
from itertools import product
from typing import Any

from lark import Token, Tree

from fdrcore.errors import InputError
from fdrcore.limits import MAX_ARCS
from fdrcore.networks.formats.declarations import parse
from fdrcore.networks.reference import ReferenceGraph

# After graphviz.org/doc/info/lang.html. DAGitty adds kinds of graph, edge marks, and attributes with no value.
GRAMMAR = r"""
start: _OPENING _id? group
group: "{" (statement | defaults | _setting | ";" | ",")* "}"
statement: _end (MARK _end)* attributes?
defaults: KIND attributes
_setting: _id "=" _id
_end: node | (_SUBGRAPH _id?)? group
node: _id (":" _id)*
attributes: ("[" (attribute | ";" | ",")* "]")+
attribute: _id ("=" _id)?
_id: NAME | STRING | HTML
_OPENING: /(strict\s+)?(digraph|graph|p?dag|[mp]ag)\b/i
_SUBGRAPH.2: /subgraph\b/i
KIND.2: /(node|edge|graph)(?=\s*\[)/i
MARK.2: /<->|->|<-|@-[>@]|<-@|--@?|@--/
NAME: /-?[\w.\x80-\U0010ffff]+/
STRING: /"(?:[^"\\]|\\.)*+"(?:\s*\+\s*"(?:[^"\\]|\\.)*+")*/s
HTML: /<(?!-)(?:[^<>]|<[^<>]*+>)*+>/
%ignore /\s+|\/\/[^\n]*|#[^\n]*|\/\*.*?\*\//s
"""
DIRECTIONS = {"->": "forward", "<-": "back"}  # of any other mark, "none"
Attributes = dict[str, str]


def read_dot(text: str) -> ReferenceGraph:
    graph = _Graph()
    try:
        graph.nodes_of(parse(text, GRAMMAR, "DOT").children[-1], {})
    except RecursionError:
        raise InputError("The graph's braces are nested too deeply. Write each link as A -> B.") from None
    return ReferenceGraph.of_labelled(graph.arcs, graph.labels)


class _Graph:
    def __init__(self) -> None:
        self.labels: dict[str, str] = {}  # of each node
        self.arcs: list[tuple[str, str]] = []

    def nodes_of(self, end: Any, defaults: Attributes) -> list[str]:
        """A node, or the nodes of a group, whose statements are carried out. `defaults` apply to its edges."""
        if end.data == "node":
            name = _text(end.children[0])  # what follows is a port
            self.labels.setdefault(name, name)
            return [name]
        nodes = []
        for part in (child for child in end.children if isinstance(child, Tree)):
            if part.data == "statement":
                nodes += self._statement(part, defaults)
            elif str(part.children[0]).lower() == "edge":
                defaults = defaults | _attributes(part)
        return list(dict.fromkeys(nodes))

    def _statement(self, statement: Tree[Any], defaults: Attributes) -> list[str]:
        parts, own = statement.children, _attributes(statement)
        trees = [part for part in parts if isinstance(part, Tree) and part.data != "attributes"]
        ends = [self.nodes_of(tree, defaults) for tree in trees]
        marks = [part for part in parts if isinstance(part, Token) and part.type == "MARK"]
        if not marks and trees[0].data == "node" and own.get("label", "") not in ("", "\\N"):
            self.labels[ends[0][0]] = unescape(own["label"])
        attributes = defaults | own
        drawn = marks if attributes.get("style") != "invis" else ()  # an invisible edge only arranges the nodes
        for tails, mark, heads in zip(ends, drawn, ends[1:], strict=False):
            if len(self.arcs) + len(tails) * len(heads) > MAX_ARCS:
                raise InputError(f"The graph has more than the limit of {MAX_ARCS:,} links. Use a smaller one.")
            forward, back = _arrows(mark, attributes)
            self.arcs += product(tails, heads) if forward or not back else ()
            self.arcs += product(heads, tails) if back or not forward else ()
        return [node for nodes in ends for node in nodes]


def _arrows(mark: str, attributes: Attributes) -> tuple[bool, bool]:
    """Whether an arrow is drawn at the head, and at the tail."""
    direction = attributes.get("dir", DIRECTIONS.get(mark, "none"))
    head, tail = (attributes.get(end) not in ("none", "dot", "odot") for end in ("arrowhead", "arrowtail"))
    return head and direction in ("forward", "both"), tail and direction in ("back", "both")


def _attributes(statement: Tree[Any]) -> Attributes:
    last = statement.children[-1]
    pairs = last.children if isinstance(last, Tree) and last.data == "attributes" else ()
    return {_text(pair.children[0]): _text(pair.children[-1]) for pair in pairs}


def _text(token: Any) -> str:
    if token.type == "HTML":
        return re.sub("<[^>]*>", "", token[1:-1]).strip()
    if token.type == "NAME":
        return str(token)
    escapes = {"\n": "", "n": " ", "l": " ", "r": " ", '"': '"', "\\": "\\"}
    inner = "".join(re.findall(r'"((?:[^"\\]|\\.)*+)"', token, re.DOTALL))
    return re.sub(r"\\(.)", lambda escape: escapes.get(escape[1], escape[0]), inner, flags=re.DOTALL)
