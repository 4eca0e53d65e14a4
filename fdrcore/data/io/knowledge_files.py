"""Prior knowledge in Tetrad's format, and its names matched to a table's."""

import re
from collections.abc import Hashable, Iterable
from fnmatch import fnmatchcase
from itertools import product

from fdrcore.data.column_types.spelling import tidy
from fdrcore.data.io.sources import Source, read_text
from fdrcore.data.knowledge import Arc, Knowledge
from fdrcore.data.names import Names
from fdrcore.data.notes import Note, quoted
from fdrcore.errors import InputError

SECTIONS = ("addtemporal", "forbiddirect", "requiredirect", "forbiddengroup", "requiredgroup")
MAX_ARCS = 5_000_000
_TIER = re.compile(r"(\d{1,9})(\*?)(-?)")
_WORD = re.compile(r'"((?:[^"]|"")*)"|([^\s,;]+)')


def read_knowledge(source: Source) -> Knowledge:
    """Tiers, and forbidden and required arcs. A name with spaces goes in double quotes."""
    sections = _sections(read_text(source))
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
