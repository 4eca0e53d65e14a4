"""Deciding what kind of variable a column is, which in turn decides the tests that it takes part in."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from numbers import Integral

import numpy as np

from fdrcore.data.choices import Choices, Kind
from fdrcore.data.column_types import missing_codes, roles
from fdrcore.data.column_types.cells import FEW
from fdrcore.data.column_types.columns import Column, LabelColumn, LeftOut, NumberColumn, Variable, coded
from fdrcore.data.column_types.spelling import spell, tidy, to_number
from fdrcore.data.column_types.spelt_orders import spelt_order
from fdrcore.data.notes import listing, plural, quoted
from fdrcore.errors import InputError
from fdrcore.limits import MAX_LEVELS

FEWEST_VALUES = 5
MOST_CODES = 100  # whole numbers with more distinct values are quantities
MOST_RANKS = 30
AS_WORDS = "Its labels were read as an ordered scale: "
STANDS_APART = "{} stands apart from its other values. If it means “{}”, mark it as missing."
AS_SCALE = "Its few numbers were read as an ordered scale."


def to_variable(name: Hashable, column: Column, choices: Choices, notes: list[str]) -> Variable:
    """Follows the user's choices, and decides the rest. Raises LeftOut."""
    kind = choices.kinds.get(name)
    if isinstance(column, NumberColumn):
        if not len(column.distinct):
            raise LeftOut("it is empty")
        if name in choices.bins:
            return coded(
                name, _binned(name, column, choices.bins[name], notes), kind if kind == "categorical" else "ordinal"
            )
        if kind == "numeric":
            return Variable(kind, (), column.as_floats())
        if kind is None and name not in choices.order:
            return _from_numbers(name, column, notes)
        column = column.as_labels()
    if name in choices.order:
        return coded(name, _in_order(name, column, choices.order[name]), "ordinal")
    if kind == "ordinal":
        notes.append(f"Ordered as {quoted(column.labels, FEW)}.")
    return coded(name, _without_unseen(column), kind) if kind else _from_labels(name, column, notes)


def without_codes(
    column: Column, given: Sequence[float | str] | None, probable: list[float], notes: list[str]
) -> Column:
    """The user's list, even an empty one, takes the place of the probable codes."""
    texts = [spell(code) if isinstance(code, float) else tidy(str(code)) for code in given or ()]
    if texts:
        if isinstance(column, NumberColumn):
            cells = column.drop([to_number(text) for text in texts])
        else:
            gaps = {text.casefold() for text in texts}
            cells = int(column.counts.sum())
            column = column.keeping(
                [place for place, label in enumerate(column.labels) if label.casefold() not in gaps]
            )
            cells -= int(column.counts.sum())
        notes.append(f"{quoted(texts)} counted as missing, as asked, in {plural(cells, 'cell')}.")
    if isinstance(column, NumberColumn) and (left := [spell(code) for code in probable if code in column.distinct]):
        if given is None:
            column.drop(probable)
            notes.append(f"{listing(left)} was taken as a code for a missing value.")
        else:
            notes.append(f"{listing(left)} looks like a code for a missing value, but is not in your list of codes.")
    return column


def _from_numbers(name: Hashable, column: NumberColumn, notes: list[str]) -> Variable:
    distinct, cells, whole = len(column.distinct), int(column.counts.sum()), column.is_whole
    if distinct == 1 and column.distinct[0] == 1 and cells < 0.9 * len(column.numbers) and not column.dropped:
        return _from_labels(name, column.as_labels(), notes)
    if cells < FEWEST_VALUES:
        raise LeftOut(f"it has only {plural(cells, 'value')}")
    if (
        whole
        and distinct > 2
        and (role := roles.role_of_whole_numbers(name, column.distinct, cells, len(column.numbers)))
    ):
        raise LeftOut(role)
    if distinct <= 2:
        return coded(name, column.as_labels(), "categorical")
    if missing_codes.nine_stands_apart(column.distinct):
        notes.append(STANDS_APART.format(9, "no answer"))
    if whole and roles.names_a_code(name):
        notes.append("Its numbers were read as categories, because its name says that they are codes.")
        return coded(name, column.as_labels(), "categorical")
    if distinct <= FEW and cells >= (3 if whole else 10) * distinct:
        notes.append(AS_SCALE)
        variable = coded(name, column.as_labels(), "ordinal")
    else:
        variable = Variable("numeric", (), column.as_floats())
    if missing_codes.zero_stands_apart(column.distinct, column.counts):
        notes.append(STANDS_APART.format(0, "not measured"))
    variable.may_be_unordered = (
        whole and distinct <= min(MOST_CODES, max(cells / 5, 3)) and not roles.names_a_quantity(name)
    )
    return variable


def _from_labels(name: Hashable, column: LabelColumn, notes: list[str]) -> Variable:
    if not column.labels:
        raise LeftOut("it is empty")
    if roles.are_dates(column.labels):
        raise LeftOut(roles.DATES)
    if len(column.labels) == 1:
        ticked = column.places == 0
        if not ticked.all() and roles.is_tick_box(name, column.labels[0], 1 - ticked.mean()):
            notes.append("Read as a tick box, where a blank means no.")
            return Variable("categorical", ("no", "yes"), ticked.astype(np.uint8))
    if len(column.labels) > roles.FEWEST_UNIQUE or not column.declared:
        counts = column.counts
        seen, cells = np.flatnonzero(counts), int(counts.sum())
        if (
            (len(seen) > MAX_LEVELS or len(seen) == cells)
            if column.declared
            else roles.too_many_labels(len(seen), cells)
        ):
            raise LeftOut(roles.role_of_texts([column.labels[place] for place in seen], cells))
    if not column.declared and len(column.labels) <= MOST_RANKS and (order := spelt_order(column.labels)):
        column = column.keeping(order)
        notes.append(f"{AS_WORDS}{quoted(column.labels, FEW)}.")
        return coded(name, column, "ordinal")
    kind: Kind = "ordinal" if column.ordered else "categorical"
    return coded(name, _without_unseen(column), kind)


def _without_unseen(column: LabelColumn) -> LabelColumn:
    """Declared labels are kept if they fit, because the published reliability rules count them."""
    return column.keeping(np.flatnonzero(column.counts).tolist()) if len(column.labels) > MAX_LEVELS else column


def _in_order(name: Hashable, column: LabelColumn, order: Sequence[str]) -> LabelColumn:
    texts = [spell(label) if isinstance(label, float) else tidy(str(label)) for label in order]
    rank = {text.casefold(): place for place, text in enumerate(texts)} | {
        text: place for place, text in enumerate(texts)
    }
    ranks = [rank.get(label, rank.get(label.casefold(), -1)) for label in column.labels]
    if absent := [label for label, place in zip(column.labels, ranks, strict=True) if place < 0]:
        raise InputError(f"The order of {name!r} lacks {quoted(absent)}. Add each label, or mark it as missing.")
    return column.keeping(np.argsort(ranks, kind="stable").tolist())


def _binned(name: Hashable, column: NumberColumn, bins: int | Sequence[float], notes: list[str]) -> LabelColumn:
    values = column.as_floats()
    try:
        if isinstance(bins, Integral) and 2 <= int(bins) <= MAX_LEVELS:
            cuts = np.nanquantile(values, np.arange(1, int(bins)) / int(bins), method="lower")
            # Ties can put a cut at the largest value, with nothing above it.
            cuts = np.minimum(cuts, column.distinct[-2:][0])
        else:
            cuts = np.array(list(bins), np.float64)  # type: ignore[arg-type]
        if not len(cuts) or not np.isfinite(cuts).all():
            raise ValueError
    except (TypeError, ValueError):
        raise InputError(
            f"The bins of {name!r} must be a count from 2 to {MAX_LEVELS}, or a list of cut points."
        ) from None
    cuts = np.unique(cuts)
    points = [spell(cut) for cut in cuts]
    notes.append(
        f"Cut into {len(cuts) + 1} bins at {listing(points, MAX_LEVELS)}. A cut point belongs to the bin below it."
    )
    labels = [
        f"≤ {points[0]}",
        *(f"({low}, {high}]" for low, high in pairwise(points)),
        f"> {points[-1]}",
    ]
    return LabelColumn(labels, np.where(np.isnan(values), -1, np.searchsorted(cuts, values)))
