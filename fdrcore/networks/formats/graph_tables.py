"""Reference graphs as tables: edge lists, Cytoscape's SIF and adjacency matrices."""

import math
import re
from dataclasses import replace

import numpy as np

from fdrcore.data.column_types.spelling import is_marker, is_number, to_number
from fdrcore.data.io.headers import Row
from fdrcore.data.names import Names
from fdrcore.errors import InputError
from fdrcore.networks.reference import ReferenceGraph

MOST_UNNAMED_COLUMNS = 3  # two ends and a weight
_CAUSES = ("from", "source", "cause", "parent", "tail", "start", "regulator", "src")
_EFFECTS = ("to", "target", "effect", "child", "head", "end", "dst")
_ENDS = re.compile(r"x|y|(node|var|variable|vertex|gene)[ _]?[12ab]")
_WEIGHTS = {"false": 0.0, "no": 0.0, "-": 0.0, "true": 1.0, "yes": 1.0, "x": 1.0}
_FLAGS = frozenset(("0", "1", "0.0", "1.0", "false", "true", "no", "yes"))
_WEIGHT_HEADER = re.compile(r"weight|strength|value|coef\w*|beta")
_NO_FLAG_HEADER = re.compile(r"lag|delay|sign|id|[pq](.?val\w*)?|fdr|(un|is.?)?directed|assumed|derived|type")
_RELATION = re.compile(r"p[pdrm]|rc|cr|gl|mp|[-+]|(activat|inhibit|interact|regulat|bind|control|repress|cause)[\w -]*")


def graph_in_rows(rows: list[Row]) -> ReferenceGraph:
    """`rows` are filled: none is empty, and none ends with an empty cell."""
    first = next((place for place, row in enumerate(rows) if sum(map(bool, row)) > 1), len(rows))  # below any title
    rows = rows[first:]
    if not rows or (len(rows) == 1 and not rows[0][0]):
        return ReferenceGraph.of(())
    width = max(map(len, rows))
    header = [cell.lower() for cell in rows[0]]
    cause, effect = (next((header.index(word) for word in end if word in header), None) for end in (_CAUSES, _EFFECTS))
    if _is_bare_matrix(rows):
        numbers = [str(number) for number in range(1, width + 1)]
        return replace(_from_matrix([numbers, *rows], width), by_position=True)
    if _is_matrix(rows, None not in (cause, effect)):
        return _from_matrix(rows, width)
    if cause is not None and effect is not None:
        return ReferenceGraph.of(_arcs(rows[1:], header, cause, effect))
    first = int(len(header) > 2 and not header[0])  # row numbers
    # "x, y" is a header unless those are variables, which would then appear again.
    if all(map(_ENDS.fullmatch, header[first : first + 2])) and not any(
        cell in row for row in rows[1:] for cell in rows[0][first : first + 2]
    ):
        arcs = _arcs(rows[1:], header, first, first + 1)
        return ReferenceGraph.of(arcs + [(effect, cause) for cause, effect in arcs])
    if _is_sif(rows):
        return _from_sif(rows)
    pairs = {tuple(row[first : first + 2]) for row in rows}
    measured = 2 * sum(to_number(pair[-1]) % 1 > 0 for pair in pairs if pair) > len(pairs)
    if width > first + MOST_UNNAMED_COLUMNS or 2 * len(pairs) < len(rows) or measured:
        raise InputError("This looks like a table of data. If it lists links, name its columns “from” and “to”.")
    return ReferenceGraph.of(_arcs(rows, [""] * (first + 2) + ["weight"], first, first + 1))


def _arcs(rows: list[Row], header: Row, cause: int, effect: int) -> list[tuple[str, str]]:
    """Without the rows whose weight or flag is 0. An undirected link gives both of its arcs."""
    for row in rows:
        if len(row) <= max(cause, effect) or not (row[cause] and row[effect]):
            raise InputError(
                f"The row {', '.join(row)[:80]!r} does not name both ends of a link. Correct or remove it."
            )
    others = {
        name: [row[place].lower() if place < len(row) else "" for row in rows]
        for place, name in enumerate(header)
        if place not in (cause, effect) and name
    }
    flags = [name for name in others if _FLAGS.issuperset(others[name]) and not _NO_FLAG_HEADER.fullmatch(name)]
    weight = next(filter(_WEIGHT_HEADER.fullmatch, others), flags[0] if len(others) == len(flags) == 1 else None)
    arcs = []
    for place, row in enumerate(rows):
        cells = {name: column[place] for name, column in others.items()}
        if weight and cells[weight] not in ("", "-") and _weight(cells[weight]) == 0:
            continue
        arcs.append((row[cause], row[effect]))
        if not {"undirected", "mutual"}.isdisjoint(cells.values()) or cells.get("directed") in ("0", "false", "no"):
            arcs.append((row[effect], row[cause]))
    return arcs


def _is_sif(rows: list[Row]) -> bool:
    """In SIF the relation stands between the ends. In an edge list it follows them."""
    links = [row for row in rows if len(row) > 1]
    if min(map(len, links)) < 3:
        return False
    firsts, seconds, rest = ({cell.lower() for row in links for cell in row[part]} for part in np.s_[:1, 1:2, 2:])
    if seconds & (firsts | rest) or any(map(is_number, seconds)):
        return False
    if all(map(_RELATION.fullmatch, seconds)) or firsts & rest:
        return True
    follows = all(_RELATION.fullmatch(cell) or not math.isnan(_weight(cell)) for cell in rest)
    if len(seconds) < len(rest) and not follows:
        raise InputError("It is unclear which two columns hold the ends of the links. Name them “from” and “to”.")
    return False


def _from_sif(rows: list[Row]) -> ReferenceGraph:
    """A row is a node, a relation and any number of targets. Two proteins that bind (pp) have no direction."""
    arcs = [(row[0], target) for row in rows for target in row[2:] if target]
    arcs += [(target, row[0]) for row in rows for target in row[2:] if target and row[1].lower() == "pp"]
    return ReferenceGraph.of(arcs, (row[0] for row in rows))


def _weight(text: str) -> float:
    return 0.0 if is_marker(text) else _WEIGHTS.get(text.lower(), to_number(text))


def _is_bare_matrix(rows: list[Row]) -> bool:
    """Square and all numbers, with no names above or beside it."""
    if any(len(row) != len(rows) or not all(map(is_number, row[:20])) for row in rows):
        return False
    if len(rows) > MOST_UNNAMED_COLUMNS:
        return len(set(rows[0])) < len(rows) or _weight(rows[0][0]) == 0
    return all(_weight(row[place]) == 0 for place, row in enumerate(rows))  # or three links with their weights


def _is_matrix(rows: list[Row], names_its_ends: bool) -> bool:
    """Either the rows repeat the names of the columns, or there are too few names for a list of links."""
    header, *body = rows
    words = {cell.casefold() for cell in header[1:] if cell and not is_number(cell)}
    if len(header) > 2 and len(words.intersection(row[0].casefold() for row in body)) > 1:
        return True
    if names_its_ends or not body or _ENDS.fullmatch(header[0].lower()):
        return False
    weights = [_weight(cell) for row in body[:20] for cell in row[1:20]]
    if len(header) > 3:
        return 0 in weights and sum(map(math.isnan, weights)) < 0.3 * len(weights)
    return 0 in weights and not any(map(math.isnan, weights)) and len(body) in (len(header), len(header) - 1)


def _from_matrix(rows: list[Row], width: int) -> ReferenceGraph:
    """Row i, column j holds anything but 0 for an arc from i to j."""
    header, *body = rows
    size, body = len(body), [row + [""] * (width - len(row)) for row in body]
    if not size <= len(header) <= width <= size + 1 or (width == size and not header[0]):
        raise InputError("An adjacency matrix must be square, with the variables' names in its first row.")
    names = header[-size:]
    causes = [row[0] for row in body] if width > size else names
    found = Names(names).matches(causes)
    if len(set(found.values())) < size and all(map(str.isdigit, causes)):
        causes, found = names, {name: name for name in names}
    if len(set(found.values())) < size:
        raise InputError("The rows and columns of the adjacency matrix must name the same variables, once each.")
    weights = {text: _weight(text) for text in {text for row in body for text in row[-size:]}}
    if strays := [text for text, weight in weights.items() if math.isnan(weight)]:
        raise InputError(f"The adjacency matrix holds {strays[0][:80]!r}. Write 1 for a link and 0 for none.")
    arcs = [
        (str(found[cause]), effect)
        for cause, row in zip(causes, body, strict=True)
        for effect, text in zip(names, row[-size:], strict=True)
        if weights[text]
    ]
    return ReferenceGraph.of(arcs, names)
