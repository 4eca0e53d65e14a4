"""A small picture of one column, so that a wrong reading can be seen at a glance."""

from collections.abc import Hashable
from html import escape
from typing import NamedTuple

import numpy as np
import pandas as pd

from fdrcore.data.column_types.spelling import spell
from fdrcore.data.dataset import Dataset
from fdrcore.data.notes import listing, plural

BARS = 24
ROWS = 50_000  # drawn from a longer column
SUGGESTIONS = 30


class Profile(NamedTuple):
    bars: list[tuple[str, int]]  # what each stands for, and its count
    summary: str
    missing_share: float
    labels: list[str]  # in their order; none for a number
    codes: list[str]  # values of the table that were taken as missing
    suggestions: list[str]  # values that the user may want to mark as missing


def profile(series: pd.Series, data: Dataset, name: Hashable) -> Profile:
    """Of the variable that the column became, or of the column itself if it was left out."""
    if name not in data.names:
        values = series.iloc[:: len(series) // ROWS + 1].dropna()
        gaps = float(series.isna().mean())
        if series.dtype.kind in "iuf" and len(numbers := values[np.isfinite(values)].to_numpy(np.float64)):
            return Profile(*_histogram(numbers), gaps, [], [], [])
        counts = values.astype(str).value_counts()
        return Profile(list(counts.head(BARS).items()), listing(counts.index, 3), gaps, [], [], [])

    variable = data.names.index(name)
    present = data.present(variable)
    values, gaps = data.column(variable)[present], 1 - float(present.mean())
    hidden = series[~present].dropna().unique() if len(series) == len(present) else []
    codes = [_text(value) for value in hidden[:SUGGESTIONS] if value not in (np.inf, -np.inf)]
    if data.is_numeric[variable]:
        ends = [values.min(), *[0.0] * bool((values == 0).any()), values.max()]
        return Profile(*_histogram(values), gaps, [], codes, list(map(_text, ends)))
    labels = list(data.labels[variable])
    bars = list(zip(labels, np.bincount(values, minlength=len(labels)).tolist(), strict=True))
    summary = (" < " if data.kinds[variable] == "ordinal" else ", ").join(labels)
    suggestions = list(map(_text, series.iloc[:ROWS].value_counts().index[:SUGGESTIONS]))
    return Profile(bars, f"{plural(len(labels), 'label')}: {summary}", gaps, labels, codes, suggestions)


def _text(value: object) -> str:
    return spell(value) if isinstance(value, float) else str(value)


def _histogram(values: np.ndarray) -> tuple[list[tuple[str, int]], str]:
    low, high = float(values.min()), float(values.max())
    shares = np.linspace(0, 1, BARS + 1)
    edges = np.sort(low * (1 - shares) + high * shares)
    counts = np.histogram(values[:: len(values) // ROWS + 1], edges)[0] * (len(values) // ROWS + 1)
    bars = [(f"{edges[bar]:.4g} to {edges[bar + 1]:.4g}", count) for bar, count in enumerate(counts.tolist())]
    return bars, f"{low:.10g} to {high:.10g}" if low.is_integer() and high.is_integer() else f"{low:.4g} to {high:.4g}"


def picture(column: Profile, faded: bool = False) -> str:
    """HTML, in which the user's labels are escaped."""
    tallest = max((count for _, count in column.bars), default=0) or 1
    bars = "".join(
        f'<i title="{escape(label)}: {count:,}" style="--share: {max(count / tallest, 0.05 * bool(count)):.2f}"></i>'
        for label, count in column.bars[: 3 * BARS]
    )
    share = column.missing_share
    gaps = f"<em>{f'{share:.0%}' if share >= 0.01 else 'Under 1%'} missing</em>" if share else ""
    summary = escape(column.summary[:600])
    return (
        f'<div class="column-picture{" faded" * faded}"><div class="bars" aria-hidden="true">{bars}</div>'
        f'<small><span title="{summary}">{summary}</span>{gaps}</small></div>'
    )
