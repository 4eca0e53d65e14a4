"""Reference graphs as tables: edge lists and adjacency matrices."""

import math
import re

from fdrcore.data.column_types.spelling import is_marker, is_number, tidy, to_number
from fdrcore.data.io.headers import Row
from fdrcore.data.names import Names
from fdrcore.errors import InputError
from fdrcore.networks.reference import ReferenceGraph

MOST_UNNAMED_COLUMNS = 3  # two ends and a weight
_CAUSES = ("from", "source", "cause", "parent", "tail", "start", "regulator", "src")
_EFFECTS = ("to", "target", "effect", "child", "head", "end", "dst")
_ENDS = re.compile(r"x|y|(node|var|variable|vertex|gene)[ _]?[12ab]")
_WEIGHTS = {"false": 0.0, "no": 0.0, "-": 0.0, "true": 1.0, "yes": 1.0, "x": 1.0}


def graph_in_rows(cells: list[Row]) -> ReferenceGraph:
    rows = [[tidy(cell) for cell in row] for row in cells if any(map(str.strip, row))]
    first = next((place for place, row in enumerate(rows) if sum(map(bool, row)) > 1), len(rows))  # below any title
    rows = rows[first:]
    if not rows or (len(rows) == 1 and not rows[0][0]):
        return ReferenceGraph.of(())
    width = max(place + 1 for row in rows for place, cell in enumerate(row) if cell)
    rows = [row[:width] for row in rows]
    header = [cell.lower() for cell in rows[0]]
    named = [next((header.index(word) for word in words if word in header), None) for words in (_CAUSES, _EFFECTS)]
    if _is_matrix(rows, None not in named):
        return _from_matrix(rows, width)
    if named[0] is not None and named[1] is not None:
        return ReferenceGraph.of(_pairs(rows[1:], named[0], named[1]))
    first = int(len(header) > 2 and not header[0])  # row numbers
    # "x, y" is a header unless those are variables, which would then appear again.
    if all(map(_ENDS.fullmatch, header[first : first + 2])) and not any(
        cell in row for row in rows[1:] for cell in rows[0][first : first + 2]
    ):
        return ReferenceGraph.of(_pairs(rows[1:], first, first + 1) + _pairs(rows[1:], first + 1, first))
    pairs = _pairs(rows, first, first + 1)
    if width > first + MOST_UNNAMED_COLUMNS or 2 * len(set(pairs)) < len(pairs):
        raise InputError("This looks like a table of data. If it lists links, name its columns “from” and “to”.")
    return ReferenceGraph.of(pairs)


def _pairs(rows: list[Row], cause: int, effect: int) -> list[tuple[str, str]]:
    for row in rows:
        if len(row) <= max(cause, effect) or not (row[cause] and row[effect]):
            raise InputError(
                f"The row {', '.join(row)[:80]!r} does not name both ends of a link. Correct or remove it."
            )
    return [(row[cause], row[effect]) for row in rows]


def _weight(text: str) -> float:
    return 0.0 if is_marker(text) else _WEIGHTS.get(text.lower(), to_number(text))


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
