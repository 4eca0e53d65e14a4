"""Why a column is no variable: it names the rows, tells the time, or holds free text."""

import re
from collections.abc import Hashable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fdrcore.data.column_types.spelling import DATE
from fdrcore.limits import MAX_LEVELS, MAX_VARIABLES

IDENTIFIER = "it is an identifier"
DATES = "it holds dates or times"

_ID_WORDS = frozenset(("id", "uid", "seqn", "zip", "zipcode", "postcode", "fips", "phone"))
_WEAK_ID_WORDS = frozenset(("no", "nr", "key", "idx", "unnamed", "subject", "participant", "record"))
_ROW_WORDS = frozenset(("index", "subject", "participant", "patient", "respondent"))
_DATE_WORDS = frozenset(("date", "datum", "timestamp", "datetime", "fecha"))
_QUANTITY_WORDS = frozenset(("age", "count", "score", "total", "years", "days", "hours", "height", "weight", "size"))
_UNIT_WORDS = frozenset(
    """id subject subj participant patient pat person respondent individual student pupil child infant animal mouse
    rat user customer client employee pid sid uid ptid subjid usubjid patid unit""".split()  # noqa: SIM905
)
_CLUSTER_WORDS = frozenset(
    """school class classroom teacher hospital clinic centre center site doctor family household hh litter firm
    company store country nation state province county district city village plot farm herd team group batch
    station cluster fips fip""".split()  # noqa: SIM905
)
_NUMBER_WORDS = frozenset(("id", "no", "nr", "num", "number", "code", "name", "key"))
_TIME_WORDS = _DATE_WORDS | frozenset(
    """time t year yr quarter qtr month week day hour minute wave visit period occasion session round trial timepoint
    step years months weeks days hours minutes seconds""".split()  # noqa: SIM905
)
_EVENT_WORDS = frozenset(
    ("birth", "born", "dob", "birthdate", "birthday", "age", "built", "death", "died", "end", "last")
)
_CALENDAR_WORDS = frozenset(("year", "yr", "quarter", "qtr", "month", "week", "day", "weekday", "wday"))
_FREQUENCY_NAMES = frozenset(("freq", "frequency", "count", "counts", "n"))
_TICKS = frozenset(("x", "y", "yes", "true", "1", "checked", "selected", "✓", "✔", "ja", "oui"))
FEWEST_UNIQUE = 20  # fewer distinct values than this can all differ by chance


@lru_cache(maxsize=MAX_VARIABLES)
def words_in(name: Hashable) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", str(name))]


def names_a_code(name: Hashable) -> bool:
    """Whether whole numbers under this name are labels, as in "store_id" and "RegionCode"."""
    words = words_in(name)
    return 0 < len(words) <= 3 and (words[-1] in _ID_WORDS or words[-1] == "code" or words[0] == "id")


def names_a_quantity(name: Hashable) -> bool:
    return not _QUANTITY_WORDS.isdisjoint(words_in(name))


def names_a_unit(name: Hashable) -> bool:
    """Whether the name is that of someone who may be measured many times, as "Subject" and "patient_id" are."""
    words = words_in(name)
    numbered = str(name)[-1:].isdigit()
    return bool(words) and not numbered and words[0] in _UNIT_WORDS and _NUMBER_WORDS.issuperset(words[1:])


def names_a_cluster(name: Hashable) -> bool:
    """Whether the name is that of something with members, as "school" and "county_code" are."""
    words = words_in(name)
    return bool(words) and words[0] in _CLUSTER_WORDS and _NUMBER_WORDS.issuperset(words[1:])


def names_an_id(name: Hashable) -> bool:
    """As "store_id" and "schoolid" do."""
    words = words_in(name)
    if not 0 < len(words) <= 3 or names_a_time(name):
        return False
    stem = words[0].removesuffix("id")
    return (
        words[0] == "id"
        or words[-1] in ("id", "hid", "pid")
        or (stem != words[0] and (stem in _CLUSTER_WORDS or stem in _UNIT_WORDS))
    )


def names_groups(name: Hashable) -> bool:
    return names_a_unit(name) or names_a_cluster(name) or names_an_id(name)


def names_the_calendar(name: Hashable) -> bool:
    words = set(words_in(name)) - {"of"}
    return bool(words) and words <= _CALENDAR_WORDS and not str(name)[-1].isdigit()


def names_a_time(name: Hashable) -> bool:
    words = [word for word in words_in(name) if word not in _NUMBER_WORDS]
    return 0 < len(words) <= 2 and words[-1] in _TIME_WORDS and (len(words) == 1 or words[-1] != "t")


def names_an_event(name: Hashable) -> bool:
    """Whether a date or a year under this name is a trait of the row, and not the time at which it was measured."""
    return not _EVENT_WORDS.isdisjoint(words_in(name))


def names_a_frequency(name: Hashable) -> bool:
    return str(name).strip().lower() in _FREQUENCY_NAMES


def names_the_rows(name: Hashable) -> bool:
    return "".join(words_in(name)) in ("", "rownames", "row", "index", "id", "unnamed", "column")


def role_of_whole_numbers(name: Hashable, values: NDArray[np.float64], cells: int, rows: int) -> str | None:
    """`values` are the distinct ones, ascending, and `cells` is how many of the rows hold one."""
    words, low, span = words_in(name), values[0], values[-1] - values[0]
    if low > 10_000 and not _DATE_WORDS.isdisjoint(words):
        return DATES
    if names_a_code(name) and too_many_labels(len(values), cells):
        return IDENTIFIER
    if len(words) == 1 and words[0] in _ROW_WORDS and FEWEST_UNIQUE < len(values) > span / 1.25:
        return IDENTIFIER  # though it may repeat, for several visits
    if len(values) < cells or cells < max(3, rows / 2):
        return None
    dense = span < 1.25 * cells if cells >= FEWEST_UNIQUE else span + 1 == cells and low % 100 <= 1
    serial = cells >= FEWEST_UNIQUE and low >= 1e6 and span < low / 100
    named = words == ["index"] or (len(words) <= 3 and not _WEAK_ID_WORDS.isdisjoint(words[-1:]))
    return IDENTIFIER if dense or serial or named else None


def too_many_labels(distinct: int, cells: int) -> bool:
    return distinct > MAX_LEVELS or (distinct > FEWEST_UNIQUE and 2 * distinct > cells) or distinct == cells > 4


def are_dates(texts: Sequence[str]) -> bool:
    sample = texts[:: len(texts) // 50 + 1]
    if not any(map(DATE.fullmatch, (sample[0], sample[len(sample) // 2]))):
        return False
    return sum(bool(DATE.fullmatch(text)) for text in sample) >= 0.8 * len(sample)


def role_of_texts(texts: Sequence[str], cells: int) -> str:
    """Of a column with too many labels."""
    sample = texts[:200]
    if sum(" " in text for text in sample) > len(sample) / 2 and 2 * len(texts) > cells:
        return "it is free text"
    if len(texts) == cells:
        return IDENTIFIER
    if 2 * len(texts) > cells:
        return f"its {len(texts):,} labels in {cells:,} cells hardly repeat"
    return f"it has {len(texts):,} labels, and the limit is {MAX_LEVELS}"


def is_tick_box(name: Hashable, label: str, blank_share: float) -> bool:
    """Of a column with one label and blanks. A constant with a few gaps is not one."""
    return label.lower() in _TICKS or blank_share >= 0.1 or (len(label) > 2 and label in str(name))
