"""Prior knowledge in Tetrad's format or as a list of arcs, and its names matched to a table's."""

import re
from collections.abc import Hashable, Iterable
from fnmatch import fnmatchcase
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Literal

from fdrcore.data.column_types.spelling import tidy
from fdrcore.data.io.dialects import filled_rows, split_rows
from fdrcore.data.io.headers import Row
from fdrcore.data.io.sources import Source, read_bytes, read_text
from fdrcore.data.io.workbooks import is_workbook, read_sheet
from fdrcore.data.knowledge import Arc, Knowledge
from fdrcore.data.names import Names
from fdrcore.data.notes import Note, quoted
from fdrcore.errors import InputError, refusing_unknown_options
from fdrcore.limits import MAX_ARCS, MAX_GRAPH_BYTES

ArcKind = Literal["forbidden", "required"]

SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
ARC_LISTS = {"forbidden": r"black|forbid|block|deny|\bbl\b", "required": r"white|requir|\bwl\b"}  # in a file's name
_SECTION = re.compile(rf"^[^\w\n]*(?:knowledge|{'|'.join(SECTIONS)})[^\w\n]*$", re.IGNORECASE | re.MULTILINE)
_TIER = re.compile(r"(\d{1,9})(\*?)(-?)")
_WORD = re.compile(r'"((?:[^"]|"")*)"|([^\s,;]+)')


@refusing_unknown_options
def read_knowledge(source: Source, *, arcs: ArcKind | None = None) -> Knowledge:
    """Read tiers, and forbidden and required arcs, in Tetrad's format, or a list of arcs as bnlearn takes it.

    Parameters
    ----------
    source : path, bytes or open file
        In Tetrad's format, a name with spaces goes in double quotes. A list has the columns "from" and "to".
    arcs : {"forbidden", "required"}, optional
        What a list's arcs are. By default its file's name says so, as "blacklist.csv" and "whitelist.csv" do.

    Returns
    -------
    Knowledge
        For `prepare`, which matches its names to the table's columns.

    Examples
    --------
    >>> import fdrcore
    >>> fdrcore.read_knowledge(b"addtemporal\\n1 age sex\\n2 smoker").tiers
    (('age', 'sex'), ('smoker',))
    >>> fdrcore.read_knowledge(b"from,to\\nsmoker,age", arcs="forbidden").forbidden
    frozenset({('smoker', 'age')})
    """
    if arcs not in (None, *ARC_LISTS):
        raise InputError(f"arcs must be 'forbidden' or 'required', not {arcs!r}.")
    content = read_bytes(source, MAX_GRAPH_BYTES)
    text = "" if is_workbook(content) else read_text(content)
    if _SECTION.search(text):
        return _from_tetrad(text)
    rows = filled_rows(split_rows(text) if text else read_sheet(content, None)[0])
    rows = [row for row in rows if not row[0].startswith(("#", "```"))]
    kind = arcs or arcs_meant_by(source if isinstance(source, str | PathLike) else getattr(source, "name", ""))
    listed = _listed_arcs(rows, needs_header=not kind)
    if not kind:
        raise InputError(
            "The file lists arcs, but not whether they are forbidden or required. "
            "Say which, or put “blacklist” or “whitelist” in its name."
        )
    return Knowledge(forbidden=listed) if kind == "forbidden" else Knowledge(required=listed)


def arcs_meant_by(file_name: object) -> str | None:
    name = Path(str(file_name)).name.lower().replace("_", " ")
    kinds = [kind for kind, words in ARC_LISTS.items() if re.search(words, name)]
    return kinds[0] if len(kinds) == 1 else None


def _listed_arcs(rows: list[Row], needs_header: bool) -> frozenset[Arc]:
    headers = ([cell.lower() for cell in row] for row in rows[:20])
    start, header = next(((place, row) for place, row in enumerate(headers, 1) if {"from", "to"} <= {*row}), (0, []))
    if not header and (needs_header or any(len(row) != 2 for row in rows)):
        raise InputError(
            "Line 1 starts neither Tetrad's format for knowledge nor a list of arcs. Put each line below "
            "addtemporal, forbiddirect or requiredirect, or name two columns “from” and “to”."
        )
    cause, effect = (header.index("from"), header.index("to")) if header else (0, 1)
    shift = int(all(len(row) == len(header) + 1 for row in rows[start:]))  # R writes no name above its row names
    pairs = [row[shift:][cause : cause + 1] + row[shift:][effect : effect + 1] for row in rows[start:]]
    return frozenset(_arcs([(line, list(filter(None, pair))) for line, pair in enumerate(pairs, start + 1)]))


def _from_tetrad(text: str) -> Knowledge:
    sections = _sections(text)
    tiers: dict[int, list[Hashable]] = {}
    closed, only_next = set(), set()
    for line, (first, *names) in sections["addtemporal"]:
        if not (tier := _TIER.fullmatch(first)):
            raise InputError(f"Line {line} should start with the number of a tier, not with {first!r}.")
        tiers.setdefault(int(tier[1]), []).extend(names)
        closed |= {int(tier[1])} if tier[2] else set()
        only_next |= {int(tier[1])} if tier[3] else set()
    numbers = sorted(number for number in tiers if tiers[number])
    forbidden = _arcs(sections["forbiddirect"]) | _groups(sections["forbiddengroup"])
    for place, number in enumerate(numbers):
        if number in only_next:
            forbidden |= _all_arcs(tiers[number], [name for later in numbers[place + 2 :] for name in tiers[later]])
    return Knowledge(
        forbidden=frozenset(forbidden),
        required=frozenset(_arcs(sections["requiredirect"]) | _groups(sections["requiredgroup"])),
        tiers=tuple(tuple(tiers[number]) for number in numbers),
        closed_tiers=frozenset(place for place, number in enumerate(numbers) if number in closed),
    )


def write_knowledge(knowledge: Knowledge) -> str:
    def words(names: Iterable[Hashable]) -> str:
        texts = map(str, names)
        return " ".join('"' + text.replace('"', '""') + '"' if re.search(r'[\s,;"/]', text) else text for text in texts)

    tiers = [
        f"{place + 1}{'*' * (place in knowledge.closed_tiers)} {words(names)}"
        for place, names in enumerate(knowledge.tiers)
    ]
    forbidden, required = (sorted(map(words, arcs)) for arcs in (knowledge.forbidden, knowledge.required))
    lines = ["/knowledge", "addtemporal", *tiers, "", "forbiddirect", *forbidden, "", "requiredirect", *required, ""]
    return "\n".join(lines)


Lines = list[tuple[int, list[str]]]


def _sections(text: str) -> dict[str, Lines]:
    sections: dict[str, Lines] = {name: [] for name in SECTIONS}
    section = None
    for number, line in enumerate(map(tidy, text.split("\n")), start=1):
        if line.lower() in sections:
            section = line.lower()
        elif line and not line.lower().startswith(("//", "/knowledge")):
            if section is None:
                raise InputError(
                    f"Line {number} is not in Tetrad's format for knowledge. "
                    "Put each line below addtemporal, forbiddirect or requiredirect."
                )
            if names := [bare or inner.replace('""', '"') for inner, bare in _WORD.findall(line)]:
                sections[section].append((number, names))
    if section is None:
        raise InputError("The knowledge file has no addtemporal, forbiddirect or requiredirect. Is it cut short?")
    return sections


def _arcs(lines: Lines) -> set[Arc]:
    for line, names in lines:
        if len(names) != 2:
            raise InputError(f"Line {line} should hold a cause and an effect. Put a name with spaces in double quotes.")
    return {(cause, effect) for _, (cause, effect) in lines}


def _groups(lines: Lines) -> set[Arc]:
    """A line of causes, and then a line of effects."""
    if len(lines) % 2:
        raise InputError(f"Line {lines[-1][0]} lists causes, but no line of effects follows it.")
    pairs = zip(lines[::2], lines[1::2], strict=True)
    return {arc for (_, causes), (_, effects) in pairs for arc in _all_arcs(causes, effects)}


def _all_arcs(causes: list[Hashable] | list[str], effects: list[Hashable] | list[str]) -> set[Arc]:
    if len(causes) * len(effects) > MAX_ARCS:
        raise InputError(f"The knowledge names more than the limit of {MAX_ARCS:,} arcs. Use tiers instead.")
    return {(cause, effect) for cause, effect in product(causes, effects) if cause != effect}


def matched_knowledge(knowledge: Knowledge, columns: Names, notes: list[Note]) -> Knowledge:
    """In the table's own names, with Tetrad's * wildcard expanded, and checked for contradictions."""
    meant = {name: columns_meant(name, columns) for name in knowledge.names}
    if unknown := sorted((name for name in meant if not meant[name]), key=str):
        if len(unknown) == len(meant):
            raise InputError(
                f"The knowledge names {quoted(unknown)}, but the table has no such columns. Check the file."
            )
        notes.append(Note(None, f"The knowledge about {quoted(unknown, 10)} was not used: there is no such column."))

    def arcs(named: frozenset[Arc]) -> frozenset[Arc]:
        return frozenset(arc for cause, effect in named for arc in _all_arcs(meant[cause], meant[effect]))

    tiers = tuple(tuple(dict.fromkeys(column for name in tier for column in meant[name])) for tier in knowledge.tiers)
    matched = Knowledge(arcs(knowledge.forbidden), arcs(knowledge.required), tiers, knowledge.closed_tiers)
    matched.check()
    return matched


def columns_meant(name: Hashable, columns: Names) -> list[Hashable]:
    if (found := columns.find(name)) is not None:
        return [found]
    pattern = re.sub(r"([\[?])", r"[\1]", str(name))
    return [column for column in columns.columns if fnmatchcase(str(column), pattern)] if "*" in pattern else []
