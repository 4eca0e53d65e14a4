"""The Bayesian Interchange Format, and Microsoft's DSC format from which it descends."""

import re
from typing import Any

import numpy as np
from lark import Tree

from fdrcore.errors import InputError
from fdrcore.networks.formats.declarations import Family, Variables, check_length, numbers_in, parse, unsupported, words
from fdrcore.networks.network import Network

# A run of numbers is one token, so that a table of half a million entries is not half a million steps.
SHARED = r"""
family: "(" _name ("|"? _names)? ")"
_names: _name (","? _name)*
_name: WORD | STRING
default: "default" ":"? NUMBERS ";"
NUMBERS: /[-+.\d](?:[-+.\deE,\s]++|\/\/[^\n]*+)*+/
COUNT: /\d+/
STATES: /(?=\S)(?:"[^"]*"|[^{}"])++/
STRING: /"[^"]*"/
WORD: /(?:[^\s,;(){}|"\/]|\/(?![\/*]))+/
%ignore /\s+/
%ignore /\/\/[^\n]*/
%ignore /\/\*.*?\*\//s
"""

BIF = (
    SHARED
    + r"""
start: ("network" _name* "{" _PROPERTY* "}")? (variable | probability)*
variable: "variable" _name "{" _PROPERTY* (states | other_type) _PROPERTY* "}"
states: "type" "discrete" "[" COUNT "]" "{" STATES "}" ";"
other_type: "type" "continuous" /[^;]+/? ";"
probability: "probability" family "{" (row | by_level | default | _PROPERTY)* "}"
row: GIVEN NUMBERS ";"
by_level: "table" NUMBERS ";"
GIVEN: /\((?:"[^"]*"|[^;{}"])*\)(?=\s*[-+.\d])/
_PROPERTY: /property\b("[^"]*"|[^;"])*;/
"""
)

DSC = (
    SHARED
    + r"""
start: (("belief" | "diagnostic") "network" _name? ("{" _PROPERTY* "}")?)? (variable | probability)*
variable: "node" _name "{" _PROPERTY* (states | other_type) _PROPERTY* "}"
states: "type" (":" | "=") "discrete" "[" COUNT "]" "="? "{" STATES "}" ";"
other_type: "type" (":" | "=") "continuous" /[^;]+/? ";"
probability: "probability" family "{" (numbered_row | by_level | default | function)* "}"
numbered_row: "(" _names ")" (":" | "=") NUMBERS ";"
by_level: NUMBERS ";"
function: ("function" | "type") (":" | "=") WORD ";"
_PROPERTY: /(?!type\b)\w+\s*[:=]("[^"]*"|[^;"])*;/
"""
)


_COMMENT = re.compile(r'("[^"]*")|//[^\n]*|/\*.*?\*/', re.DOTALL)
_STATE = re.compile(r'(?:"[^"]*"|[(\[][^,()\[\]]*,[^,()\[\]]*[)\]]|[^,"])+')


def read_bif(text: str) -> Network:
    return _network(parse(text, BIF, "BIF"))


def read_dsc(text: str) -> Network:
    return _network(parse(text, DSC, "DSC"))


def _network(tree: Tree[Any]) -> Network:
    variables = Variables([_declaration(block) for block in tree.find_data("variable")])
    return variables.assemble([_family(block, variables) for block in tree.find_data("probability")])


def _declaration(block: Tree[Any]) -> tuple[str, list[str]]:
    [name], states = words(block), block.children[-1]
    if states.data != "states":
        raise unsupported("a continuous type", name)
    count, listed = map(str, states.children)
    return name, _split_states(listed, int(count[:9]))


def _split_states(text: str, count: int) -> list[str]:
    """bnlearn writes states such as `very low` and `(0,5]` without quotes. Other programs leave out the commas."""
    items = [item.strip() for item in _STATE.findall(_COMMENT.sub(lambda match: match[1] or " ", text)) if item.strip()]
    if len(items) < count:
        items = [word for item in items for word in re.findall(r'"[^"]*"|\S+', item)]
    return [item.strip('"') if item.startswith('"') else " ".join(item.split()) for item in items]


def _family(block: Tree[Any], variables: Variables) -> Family:
    header, *entries = block.children
    child, *parents = words(header)
    table = variables.blank_table(child, parents)
    for entry in entries:
        *given, last = words(entry)
        if entry.data == "row":
            given = _split_states(given[0][1:-1], len(parents))
        if entry.data == "function":
            raise unsupported(f"a noisy-{last} table", child)
        numbers = numbers_in(re.sub("//.*", "", last), child)
        check_length(child, numbers, table.size if entry.data == "by_level" else table.shape[1])
        if entry.data == "by_level":  # here the child's level changes slowest
            table[:] = numbers.reshape(table.shape[::-1]).T
        elif entry.data == "default":
            table[np.isnan(table[:, 0])] = numbers
        else:
            table[_stratum(child, parents, given, variables, numbered=entry.data == "numbered_row")] = numbers
    return Family(child, parents, table)


def _stratum(child: str, parents: list[str], given: list[str], variables: Variables, *, numbered: bool) -> int:
    stratum = 0
    try:
        for parent, state in zip(parents, given, strict=True):
            states = variables.states(parent)
            level = range(len(states)).index(int(state)) if numbered and state.isdigit() else states.index(state)
            stratum = stratum * len(states) + level
    except ValueError:
        raise InputError(
            f"The row ({', '.join(given)}) in the table of {child!r} does not name one state of each parent."
        ) from None
    return stratum
