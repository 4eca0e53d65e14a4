"""The columns that may tell each row's time, and the steps between rows."""

import warnings
from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.data.column_types import roles
from fdrcore.data.column_types.spelling import natural_key
from fdrcore.data.rows.dependence import Positions, Values
from fdrcore.errors import InputError
from fdrcore.limits import MIN_ROWS

NEARLY_ALL = 0.95
REGULAR = 0.6  # the share of steps that are of the usual length, where a time was scheduled and not observed
LONGEST_GAP = 1 << 20  # steps
PARTS_OF_A_YEAR = {"quarter": 4, "qtr": 4, "month": 12, "week": 53}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")


class Clock(NamedTuple):
    columns: tuple[Hashable, ...]  # none for the order of the rows
    times: Values  # NaN where unknown
    dated: bool = False  # the times are days since 1970

    def take(self, rows: Positions) -> "Clock":
        return self._replace(times=self.times[rows])

    def steps(self, groups: Positions | None) -> NDArray[np.int64]:
        """Times in units of the usual step, so that a gap, or a step of another length, is never 1."""
        times = self.times
        if self.dated and (days := np.floor(times).astype("datetime64[D]")).size and _are_working_days(times, days):
            times = np.busday_count(days.min(), days).astype(float)
        ranked, gaps, inside = _gaps(times, groups)
        lengths = gaps[inside & (gaps > 0)]
        usual = np.quantile(lengths, 0.5, method="lower") if len(lengths) else 1.0
        counts = np.rint(np.minimum(gaps / usual, LONGEST_GAP))
        counts[(counts == 0) | ~inside] = 0
        counts[inside & (counts == 0) & (gaps > 0)] = 2
        total = np.append(0, np.cumsum(counts))
        first = np.maximum.accumulate(np.where(np.append(True, ~inside), np.arange(len(times)), 0))
        steps = np.empty(len(times), np.int64)
        steps[ranked] = total - total[first] + np.rint(np.minimum((times[ranked[first]] - times.min()) / usual, 1e9))
        return steps

    def tells_rows_apart(self, groups: Positions | None) -> bool:
        _, gaps, inside = _gaps(self.times, groups)
        return bool(inside.any() and np.mean(gaps[inside] > 0) >= NEARLY_ALL)

    def is_scheduled(self, groups: Positions | None) -> bool:
        """Whether the times were laid down in advance, as those of visits are and those of deaths are not."""
        if self.dated or (groups is not None and all(map(roles.names_the_calendar, self.columns))):
            return True
        ranked, gaps, inside = _gaps(self.times, groups)
        lengths = gaps[inside & (gaps > 0)]
        if not len(lengths):
            return False
        if np.mean(np.abs(lengths / np.median(lengths) - 1) < 0.15) >= (REGULAR if groups is not None else 0.8):
            return True
        if groups is None:
            return False
        firsts = self.times[ranked[np.append(True, ~inside)]]
        cells = len(np.unique(self.times)) * len(firsts)
        return bool(len(self.times) >= REGULAR * cells or np.mean(firsts == np.median(firsts)) >= NEARLY_ALL)


def candidate_clocks(columns: Mapping[Hashable, pd.Series], dates: set[Hashable]) -> list[Clock]:
    """Among columns with the name of a time, or that hold `dates`. Dates come first."""
    names = [name for name in columns if (name in dates or roles.names_a_time(name)) and not roles.names_an_event(name)]
    clocks = [clock for name in sorted(names, key=str) if (clock := read_clock(name, columns[name]))]
    clocks = [clock for clock in clocks if np.mean(np.isnan(clock.times)) <= 1 - NEARLY_ALL]
    return sorted([*clocks, *_calendars(clocks)], key=lambda clock: (not clock.dated, len(clock.columns)))


def named_clock(name: Hashable, column: pd.Series) -> Clock:
    if not (clock := read_clock(name, column)):
        raise InputError(f"{name!r} cannot tell the time: it has fewer than two values. Choose another column.")
    if np.count_nonzero(~np.isnan(clock.times)) < MIN_ROWS:
        raise InputError(f"{name!r} tells the time of fewer than {MIN_ROWS} rows. Choose another column.")
    return clock


def read_clock(name: Hashable, column: pd.Series) -> Clock | None:
    """None unless the column has two values."""
    if column.dtype.kind in "iuf":
        times, dated = column.to_numpy(float, na_value=np.nan), False
        times = np.where(np.isfinite(times), times, np.nan)
        if np.fmin.reduce(times) > 1e7 and np.fmax.reduce(times) < 3e7:
            days = _days(pd.to_datetime(pd.Index(times).astype(str), format="%Y%m%d.0", errors="coerce", utc=True))
            times, dated = (days, True) if (np.isnan(days) == np.isnan(times)).all() else (times, False)
    elif column.dtype.kind == "M":
        times, dated = _days(pd.to_datetime(pd.Index(column), utc=True)), True
    elif column.dtype.kind == "m":
        times, dated = column.dt.total_seconds().to_numpy(float, na_value=np.nan), False
    else:
        ordered = isinstance(column.dtype, pd.CategoricalDtype) and bool(column.dtype.ordered)
        try:
            places, labels = pd.factorize(column, sort=ordered)
        except TypeError:
            return None
        if len(labels) < 2:
            return None
        own, dated = _times_of_labels([str(label).strip() for label in labels], ordered)
        times = np.append(own, np.nan)[places]
    return Clock((name,), times, dated) if np.fmin.reduce(times) < np.fmax.reduce(times) else None


def _times_of_labels(texts: list[str], ordered: bool) -> tuple[Values, bool]:
    numbers = pd.to_numeric(np.array(texts, object), errors="coerce").astype(float)
    if np.mean(np.isfinite(numbers)) >= NEARLY_ALL:
        return numbers, False
    if roles.are_dates(texts):
        with warnings.catch_warnings(action="ignore"):
            readings = [
                _days(pd.to_datetime(pd.Index(texts), errors="coerce", utc=True, **options))
                for options in ({"format": "ISO8601"}, {}, {"dayfirst": True})
            ]
        # 01/02/2024 can be read in two ways. The wrong one fails on some dates, or spaces them less evenly.
        days = min(readings, key=lambda days: (np.isnan(days).sum(), np.nansum(np.diff(np.sort(days)) ** 2)))
        if np.mean(np.isnan(days)) <= 1 - NEARLY_ALL:
            return days, True
    if all(text[:3].lower() in MONTHS and text.isalpha() for text in texts):
        return np.array([MONTHS.index(text[:3].lower()) + 1.0 for text in texts]), False
    stems = {"".join(letter for letter in text if not letter.isdigit()) for text in texts}
    if ordered or len(stems) > 1:
        return np.arange(len(texts), dtype=float), False  # in the order of their first rows
    return np.argsort(sorted(range(len(texts)), key=lambda place: natural_key(texts[place]))).astype(float), False


def _days(times: pd.DatetimeIndex) -> Values:
    return ((times - pd.Timestamp(0, tz="UTC").as_unit("s")) / pd.Timedelta(days=1)).to_numpy(float, na_value=np.nan)


def _calendars(clocks: list[Clock]) -> list[Clock]:
    """The times that several columns tell together: a year and its part, or a day and its hour."""
    parts = {"".join(roles.words_in(clock.columns[0])).replace("yr", "year"): clock for clock in clocks}
    year, found = parts.get("year"), []
    for unit, count in PARTS_OF_A_YEAR.items():
        if year and unit in parts and np.nanmax(parts[unit].times) <= count:
            found.append(Clock(year.columns + parts[unit].columns, year.times * count + parts[unit].times))
    if "month" in parts and "day" in parts:
        used = {unit: parts[unit] for unit in ("year", "month", "day") if unit in parts}
        frame = pd.DataFrame({"year": 2000} | {unit: clock.times for unit, clock in used.items()})
        days = _days(pd.DatetimeIndex(pd.to_datetime(frame, errors="coerce", utc=True)))
        if np.mean(np.isnan(days)) <= 1 - NEARLY_ALL:
            found.append(Clock(tuple(clock.columns[0] for clock in used.values()), days, dated=True))
    if (hour := parts.get("hour")) and np.nanmax(hour.times) <= 24:
        dated = [clock for clock in (*clocks, *found) if clock.dated and clock is not hour]
        found += [Clock(day.columns + hour.columns, day.times + hour.times / 24, dated=True) for day in dated]
    return found


def _gaps(times: Values, groups: Positions | None) -> tuple[Positions, Values, NDArray[np.bool_]]:
    """The rows in order of group and time, the gaps between them, and which gaps lie inside a group."""
    if groups is None:
        ranked = np.argsort(times, kind="stable")
        return ranked, np.diff(times[ranked]), np.ones(len(times) - 1, bool)
    ranked = np.lexsort((times, groups))
    return ranked, np.diff(times[ranked]), np.diff(groups[ranked]) == 0


def _are_working_days(times: Values, days: NDArray[np.datetime64]) -> bool:
    return bool(len(np.unique(days)) == len(np.unique(times)) > 20 and np.is_busday(days).all())
