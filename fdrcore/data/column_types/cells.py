"""From a column of text to numbers or to clean labels. The work is done once for each distinct text."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from fdrcore.data.column_types import missing_codes, spelling
from fdrcore.data.column_types.spelling import MARKERS, MARKERS_AMONG_NUMBERS, is_ambiguous, tidy, to_number
from fdrcore.data.notes import plural, quoted
from fdrcore.limits import MAX_LEVELS

FEW = 11  # distinct values, as on a scale from 0 to 10
SAMPLE = 200
STRAY_SHARE = 0.05  # of the cells: so many may be words in a column of many different numbers
ABBREVIATIONS = ({"y": "yes", "n": "no"}, {"t": "true", "f": "false"}, {"m": "male", "f": "female"})
REGIONS = frozenset(("EU", "AS", "AF", "SA", "OC", "AN", "EMEA", "APAC", "LATAM"))
_GAP_AMONG_WORDS = re.compile(r"-(9+|[1-9]{2,4})|missing|\((missing|blank)\)", re.IGNORECASE)
_LIMIT = re.compile(r"([<>≤≥])=? ?(.+)")
_TITRE = re.compile(r"([<>≤≥]?=? ?)1 ?: ?([1-9]\d*)")
_LONG_INTEGER = re.compile(r"-?[0-9]{16,}")  # more digits than a float holds
_TRAILING_ZERO = re.compile(r"-?[0-9]*[.,][0-9]+0")
_OPEN_COUNT = re.compile(r"[<>≤≥]?=? ?(-?\d+)(?:\+| or more| ?- ?\d+)?")
_UNIT = re.compile(r"(.*\d) ?([^\W\d_][^\d\s]{0,7}|°[CF]?)")


class Numbers(NamedTuple):
    values: NDArray[np.float64]  # of each text; NaN for a gap
    notes: list[str]
    spelled_twice: tuple[str, ...] = ()  # two texts of one number that may be two codes, such as 038 and 38


class Labels(NamedTuple):
    labels: list[str]
    places: NDArray[np.intp]  # of each text in labels; -1 for a gap
    notes: list[str]


def as_numbers(
    texts: pa.Array, counts: NDArray[np.intp], decimal: str = ".", *, insist: bool = False, exact: bool = False
) -> Numbers | None:
    """None if these are labels, unless the user insists. `counts` says how often each text occurs."""
    sample = [tidy(text) for text in texts.take(np.arange(0, len(texts), len(texts) // SAMPLE + 1)).to_pylist()]
    filled = sum(map(bool, sample))
    sample = [text for text in sample if text.lower() not in MARKERS_AMONG_NUMBERS]
    if not insist and ((exact and filled > len(sample) <= FEW) or _are_serial_numbers(sample)):
        return None
    titres = len(sample) > 1 and sum(map(bool, map(_TITRE.fullmatch, sample))) >= 0.75 * len(sample)
    unit = _common_unit(sample) if insist or len(sample) > FEW else ""

    def bare(text: str) -> str:
        return _TITRE.sub(r"\1\2", text) if titres else text.removesuffix(unit)

    if not insist and 3 * sum(spelling.is_number(bare(text)) for text in sample) < max(len(sample), 1):
        return None
    own_mark = spelling.decimal_mark_in(map(bare, sample))
    mark = own_mark or decimal
    values = _plain_numbers(texts, mark)
    spelled_twice = () if insist else _spelled_twice(texts, values, counts)
    strays, limits, words = {}, [], []
    others = np.flatnonzero(np.isnan(values))
    for place, text in zip(others.tolist(), map(tidy, texts.take(others).to_pylist()), strict=True):
        if text.lower() in MARKERS_AMONG_NUMBERS:
            words += [text] * (text.lower() not in MARKERS)
            continue
        limit = _LIMIT.fullmatch(text) if titres or len(sample) > FEW else None
        values[place] = value = to_number(bare(limit[2] if limit else text), mark)
        if np.isnan(value):
            strays[text] = counts[place]
        elif limit:
            values[place] = np.nextafter(value, np.inf if limit[1] in ">≥" else -np.inf)
            limits.append(text)
    stray_cells = int(sum(strays.values()))
    if not insist and not _are_numbers(counts[~np.isnan(values)], len(strays), stray_cells):
        return None

    notes = [f"Read as numbers, without the unit {quoted([unit])}."] if unit else []
    if titres:
        notes.append("Titres were read as their dilution, so that “1:40” is 40.")
    if words:
        notes.append(f"{quoted(words)} counted as missing.")
    if strays:
        notes.append(
            f"{plural(stray_cells, 'cell')} with text instead of a number counted as missing: {quoted(strays)}."
        )
    if limits:
        notes.append(f"Limits such as {quoted(limits, 2)} were ranked just beyond their number.")
    ambiguous = next((text for text in sample if is_ambiguous(text) and mark not in text), None)
    if ambiguous and not own_mark:
        reading = spelling.spell(to_number(ambiguous, mark))
        notes.append(f"{quoted([ambiguous])} was read as {reading}. If that is wrong, set the decimal mark.")
    return Numbers(values, notes, spelled_twice)


def may_be_codes(numbers: Collection[str]) -> bool:
    """Whether converting these texts could merge some. A program pads all of a column's numbers alike, or none."""
    if any(map(is_padded, numbers)) or any(map(_LONG_INTEGER.fullmatch, numbers)):
        return True
    decimals = {len(text.lstrip("-0123456789")) for text in numbers}
    return len(decimals) > 1 and any(map(_TRAILING_ZERO.fullmatch, numbers))


def is_padded(number: str) -> bool:
    return number.startswith("0") and number[1:2].isdigit()


def _are_serial_numbers(sample: list[str]) -> bool:
    return 2 * sum(map(bool, map(_LONG_INTEGER.fullmatch, sample))) > len(sample)


def _spelled_twice(texts: pa.Array, values: NDArray[np.float64], counts: NDArray[np.intp]) -> tuple[str, ...]:
    """Codes repeat, and padding tells them apart. A measurement that was typed once as 1.50 does not."""
    if len(texts) > min(MAX_LEVELS, counts.sum() / 2):
        return ()
    spellings: dict[float, list[str]] = {}
    for text, value, count in zip(texts.to_pylist(), values.tolist(), counts.tolist(), strict=True):
        if count > 1 and value == value:
            spellings.setdefault(value, []).append(text)
    return next((tuple(same[:2]) for same in spellings.values() if len(same) > 1 and may_be_codes(same)), ())


def _are_numbers(counts: NDArray[np.intp], stray_texts: int, stray_cells: int) -> bool:
    """Among a few numbers, "3+" or "other" is one more label. Among many, it is a gap."""
    share = stray_cells / max(stray_cells + counts.sum(), 1)
    if len(counts) > FEW:
        return share <= STRAY_SHARE or (stray_texts <= 5 and share <= 0.5)
    return len(counts) > 0 and share <= STRAY_SHARE / 5


def _plain_numbers(texts: pa.Array, mark: str) -> NDArray[np.float64]:
    """The numbers that need no interpreting, at compiled speed. NaN for the rest."""
    plain = pc.match_substring_regex(texts, "^" + spelling.PLAIN_NUMBER.replace(r"\.", f"[{mark}]") + "$")
    numbers = pc.replace_substring(pc.if_else(plain, texts, None), mark, ".")
    return np.array(pc.cast(numbers, pa.float64()).to_numpy(zero_copy_only=False))


def _common_unit(sample: list[str]) -> str:
    units = Counter(match[2] for text in sample if (match := _UNIT.fullmatch(text)) and spelling.is_number(match[1]))
    return next((unit for unit, count in units.items() if count >= 0.9 * len(sample)), "")


def as_labels(texts: list[str], counts: NDArray[np.intp], *, exact: bool = False) -> Labels:
    """Texts that differ only in spaces or letter case become one label, spelled in the commonest way."""
    tidied = [tidy(text) for text in texts]
    keys = tidied if exact else [" ".join(text.casefold().split()) for text in tidied]
    gaps = {""} if exact else _gaps_among(tidied)
    if len(set(keys) - gaps) == 1 and _are_alleles(tidied, gaps):
        keys = [key if key in gaps else text for key, text in zip(keys, tidied, strict=True)]
    for words in () if exact else ABBREVIATIONS:
        if set(keys) - gaps <= {*words, *words.values()}:
            keys = [words.get(key, key) for key in keys]
    spellings: dict[str, Counter[str]] = {}
    for key, text, count in zip(keys, tidied, counts.tolist(), strict=True):
        if key not in gaps:
            spellings.setdefault(key, Counter())[text] += count
    chosen = {key: min(seen, key=lambda text: (-seen[text], text)) for key, seen in spellings.items()}
    order = sorted(chosen, key=lambda key: spelling.natural_key(chosen[key]))
    place = {key: index for index, key in enumerate(order)}

    notes = []
    if merged := [" / ".join(seen) for seen in spellings.values() if len(seen) > 1]:
        notes.append(f"Spellings of one label were merged: {quoted(merged)}.")
    if markers := sorted({text for key, text in zip(keys, tidied, strict=True) if key and key in gaps}):
        notes.append(f"{quoted(markers)} counted as missing.")
    return Labels([chosen[key] for key in order], np.array([place.get(key, -1) for key in keys], np.intp), notes)


def _gaps_among(texts: list[str]) -> frozenset[str]:
    words = [text for text in texts if text.lower() not in MARKERS]
    gaps = MARKERS if "+" in words else MARKERS | {"-", "–", "—", "--"}
    others = {word.lower() for word in words if not _GAP_AMONG_WORDS.fullmatch(word)}
    if len(others) > 1 and not any(map(spelling.is_number, others)):
        gaps |= {word.lower() for word in words} - others
    gaps |= _codes_on_a_scale(words)
    # Beside EU and AS, NA is North America; beside Cl and Mg, Na is sodium.
    is_label = ("NA" in texts and len(REGIONS.intersection(words)) > 1) or (
        "Na" in texts and max(map(len, words), default=0) <= 2
    )
    return gaps - {"na"} if is_label else gaps


def _codes_on_a_scale(labels: list[str]) -> set[str]:
    """A label such as "3+" keeps a count from being read as numbers, but -99 or 999 beside it is still no count."""
    steps = {label: float(match[1]) for label in labels if (match := _OPEN_COUNT.fullmatch(label))}
    if len(steps) < len(labels) / 2 or all(map(spelling.is_number, labels)):
        return set()
    codes = missing_codes.codes_among(np.unique(list(steps.values())))
    return {label for label, step in steps.items() if step in codes and abs(step) >= 9 and spelling.is_number(label)}


def _are_alleles(texts: list[str], gaps: frozenset[str] | set[str]) -> bool:
    """As in AA, Aa and aa, where letter case is the whole meaning."""
    return all(re.fullmatch(r"(?:([a-z])/?\1)+|[a-w]", text.lower()) for text in texts if text.lower() not in gaps)
