"""The NET language of Hugin."""

import re
from typing import Any

from lark import Tree

from fdrcore.errors import InputError
from fdrcore.networks.formats.declarations import Family, Variables, numbers_in, parse, unsupported, words
from fdrcore.networks.formats.detection import START_BYTES
from fdrcore.networks.network import Network

# Brackets inside `data` only repeat what the parents say, so a table is one token.
GRAMMAR = r"""
start: (_net | node | potential)*
_net: "net" _attributes
node: NAME+ _attributes
potential: "potential" "(" children ("|" parents)? ")" _attributes
children: NAME+
parents: NAME*
_attributes: "{" (states | data | attribute)* "}"
states: "states" "=" "(" (STRING | NAME)* ")" ";"
data: "data" "=" VALUE
attribute: NAME "=" VALUE
NAME: /[^\s(){}|=;%"]+/
STRING: /"(?:[^"\\]|\\.)*+"/s
VALUE: /(?=[^\s%])(?:"(?:[^"\\]|\\.)*+"|%[^\n]*+|[^;"%])*+;/s
%ignore /\s+/
%ignore /%[^\n]*/
"""
FEATURES = {
    "continuous": "a continuous node",
    "decision": "a decision node",
    "utility": "a utility node",
    "function": "a function node",
    "temporal": "a temporal clone",
}


def read_hugin(text: str) -> Network:
    if found := re.search(r"^\s*class\s+(\w+)\s*\{", text[:START_BYTES], re.MULTILINE):
        raise unsupported("an object-oriented class", found[1])
    tree = parse(text, GRAMMAR, "Hugin NET")
    variables = Variables([_declaration(block) for block in tree.find_data("node")])
    return variables.assemble([_family(block) for block in tree.find_data("potential")])


def _declaration(block: Tree[Any]) -> tuple[str, list[str]]:
    *kinds, name = words(block)
    if feature := next((FEATURES[kind] for kind in kinds if kind in FEATURES), None):
        raise unsupported(feature, name)
    states = [state for found in block.find_data("states") for state in words(found)]
    # Numbered and interval nodes leave their states blank.
    return name, [state or f"state {number}" for number, state in enumerate(states, start=1)]


def _family(block: Tree[Any]) -> Family:
    (child, *others), *parents = (words(part) for rule in ("children", "parents") for part in block.find_data(rule))
    if others:
        raise unsupported("a joint table of a chain graph", child)
    data = [words(found)[0] for found in block.find_data("data")]
    if not data:
        if any(words(found)[0] == "model_data" for found in block.find_data("attribute")):
            raise unsupported("an expression, such as a noisy-or, in place of a table", child)
        raise InputError(f"The table of {child!r} holds no data. Give it probabilities.")
    bare = " ".join(line.partition("%")[0] for line in data[-1].split("\n"))
    numbers = numbers_in(bare.translate({ord(mark): " " for mark in "();"}), child)
    return Family(child, parents[0] if parents else [], numbers)
