"""What was found about the rows, and what is done about it, in plain words."""

import numpy as np

from fdrcore.data.choices import COMMON_FACTOR
from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import in_words, plural, quoted
from fdrcore.data.rows.structure import RowStructure
from fdrcore.limits import MIN_ROWS

ROWS = "Rows: "
COMMON_FACTOR_HINT = (
    "One hidden thing seems to drive nearly every column, and would link them all. "
    f"If it is a nuisance, adjust for “{COMMON_FACTOR}”."
)


def row_summary(data: Dataset) -> str:
    """Empty for a table of independent rows that was taken as it is."""
    return " ".join(text.removeprefix(ROWS) for column, text in data.notes if column is None and text.startswith(ROWS))


def suggests_common_factor(data: Dataset) -> bool:
    return any(note.text == COMMON_FACTOR_HINT for note in data.notes)


def sentences(structure: RowStructure, allowances: list[str], counted: bool) -> list[str]:
    found, sought, texts = [], [], []
    if structure.groups is not None:
        sizes = np.bincount(structure.groups)
        each = f"{sizes.min():,} to " * bool(np.ptp(sizes)) + plural(int(sizes.max()), "row")
        by = "of neighbouring rows" if structure.group is None else f"by {quoted([structure.group])}"
        found.append(f"{len(sizes):,} groups {by}, {each} each")
        if not structure.has_within_level:
            allowances = ["the likeness of a group's rows", *allowances]
        else:
            sought.append("within and between groups" if len(sizes) >= MIN_ROWS else "within groups only")
    if structure.steps is not None:
        order = f"in order of {quoted(structure.time)}" if structure.time else "in an order that matters"
        found.append(order if found else f"{len(structure.steps):,} rows {order}")
    if structure.lags:
        sought.append(f"at the same time and up to {plural(structure.lags, 'step')} later")
        allowances = ["each variable's own past", *allowances]
    if found:
        done = [f"links are sought {', '.join(sought)}"] if sought else []
        done += [f"{'allowing' if sought else 'the tests allow'} for {in_words(allowances)}"] if allowances else []
        texts.append(f"{', '.join(found)}: {', '.join(done)}.")
    adjusted = [quoted([name]) for name in structure.adjusted] + ["one common factor"] * structure.common_factor
    if adjusted:
        texts.append(f"Every test is adjusted for {in_words(adjusted)}.")
    if structure.composition:
        kind = "are counts that follow their row's total" if counted else "are shares of a fixed total"
        texts.append(f"{quoted(structure.composition, 3)} {kind}, so only their ratios are used.")
    return texts
