"""What a user can decide about a table. Whatever is left at its default is decided from the data."""

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from numbers import Integral
from typing import Any, Literal, TypeVar, get_args

from fdrcore.errors import InputError

Kind = Literal["categorical", "ordinal", "numeric"]
KINDS: tuple[Kind, ...] = get_args(Kind)
BY_COLUMN = ("kinds", "missing", "bins", "order")
LISTS = ("exclude", "only")
ROLES = ("group", "time", "counts")
COMMON_FACTOR = "(common factor)"  # in `adjust`, the hidden cause of nearly every column
MAX_LAGS = 24


@dataclass(frozen=True)
class Reading:
    """The keywords of `read_table`."""

    sheet: str | int | None = None  # a workbook's sheet, by name or by number from 1
    separator: str | None = None  # one character; a space stands for any run of spaces
    decimal: str | None = None  # "." or ","
    encoding: str | None = None
    skip_rows: int | None = None  # above the header, empty ones included
    header_rows: int | None = None  # 0 if the columns have no names
    variables_in_rows: bool | None = None
    exact_labels: bool = False  # "NA" and the like are labels, and letter case tells labels apart

    def __post_init__(self) -> None:
        if self.separator in ("\\t", "tab"):
            object.__setattr__(self, "separator", "\t")
        if self.separator is not None and (len(self.separator) != 1 or self.separator in '"\r\n'):
            raise InputError(f"The separator must be one character, such as ';' or 'tab', not {self.separator!r}.")
        if self.decimal not in (None, ".", ","):
            raise InputError(f"The decimal mark must be '.' or ',', not {self.decimal!r}.")
        for name, count in (("skip_rows", self.skip_rows), ("header_rows", self.header_rows)):
            if count is not None and (not isinstance(count, int) or count < 0):
                raise InputError(f"{name} must be a whole number of at least 0, not {count!r}.")


@dataclass(frozen=True)
class Choices:
    """The keywords of `prepare`. Each names columns of the table."""

    kinds: Mapping[Hashable, Kind] = field(default_factory=dict)  # also keeps a column that would be left out
    missing: Mapping[Hashable, Sequence[float | str]] = field(default_factory=dict)  # in place of found codes
    exclude: Sequence[Hashable] = ()
    only: Sequence[Hashable] = ()
    bins: Mapping[Hashable, int | Sequence[float]] = field(default_factory=dict)  # how many, or the cut points
    order: Mapping[Hashable, Sequence[str]] = field(default_factory=dict)  # labels from low to high
    group: Hashable | None = None  # the ID that repeats; False for none
    time: Hashable | None = None  # True for the order of the rows; False for none, and no hidden batches either
    lags: int | None = None  # how many steps back a link may reach
    adjust: Sequence[Hashable] | Literal[False] = ()  # False: not even for the total of shares or counts
    counts: Hashable | None = None  # how many rows each row stands for; False: one, even if it repeats another
    n: int | None = None  # the observations behind a correlation or covariance matrix

    def __post_init__(self) -> None:
        for option in BY_COLUMN:
            if not isinstance(getattr(self, option), Mapping):
                raise InputError(f"{option} must be a dictionary with column names as its keys.")
        for option in LISTS:
            object.__setattr__(self, option, _as_tuple(getattr(self, option)))
        object.__setattr__(self, "missing", {name: _as_tuple(codes) for name, codes in self.missing.items()})
        if self.adjust is not False:
            object.__setattr__(self, "adjust", _as_tuple(self.adjust))
        for option in ROLES:
            value = getattr(self, option)
            if not isinstance(value, Hashable) or (value is True and option != "time"):
                raise InputError(f"{option} must be the name of one column, or False, not {value!r}.")
        if self.lags is not None and (not isinstance(self.lags, Integral) or not 0 <= self.lags <= MAX_LAGS):
            raise InputError(f"lags must be a whole number from 0 to {MAX_LAGS}, not {self.lags!r}.")
        for name, kind in self.kinds.items():
            if kind not in KINDS:
                raise InputError(f"Unknown kind {kind!r} for {name!r}. Choose one of: {', '.join(KINDS)}.")

    @property
    def decided(self) -> set[Hashable]:
        """The columns whose values the user has said something about."""
        return {*self.kinds, *self.missing, *self.bins, *self.order}

    @property
    def roles(self) -> dict[str, Hashable]:
        """The columns that the user has named as group, time or counts."""
        values = {option: getattr(self, option) for option in ROLES}
        return {option: name for option, name in values.items() if name is not None and not isinstance(name, bool)}

    def changed(self, names: Iterable[Hashable], *, exclude: bool | None = None, **options: Any) -> "Choices":
        """With one value of each option for all these columns. None leaves that decision to the data again."""
        chosen = dict.fromkeys(names)
        changes: dict[str, Any] = {
            option: {name: old for name, old in getattr(self, option).items() if name not in chosen}
            | ({} if value is None else dict.fromkeys(chosen, value))
            for option, value in options.items()
        }
        if exclude is not None:
            changes["exclude"] = [name for name in self.exclude if name not in chosen] + list(chosen) * exclude
        return replace(self, **changes)

    def within(self, columns: Collection[Hashable]) -> "Choices":
        """Without the choices about any other column."""
        gone = {*self.decided, *self.exclude}.difference(columns)
        kept = self.changed(gone, exclude=False, **dict.fromkeys(BY_COLUMN))
        changes: dict[str, Any] = {option: None for option, name in self.roles.items() if name not in columns}
        if self.adjust:
            changes["adjust"] = [name for name in self.adjust if name in columns or name == COMMON_FACTOR]
        return replace(kept, only=[name for name in self.only if name in columns], **changes)


Options = TypeVar("Options", Reading, Choices)


def checked(kind: type[Options], options: Mapping[str, Any]) -> Options:
    """None stands for an option's default."""
    known = [option.name for option in fields(kind)]
    if unknown := [name for name in options if name not in known]:
        raise InputError(f"Unknown option {unknown[0]!r}. Choose from: {', '.join(known)}.")
    return kind(**{name: value for name, value in options.items() if value is not None})


def _as_tuple(values: object) -> tuple[object, ...]:
    return (values,) if isinstance(values, str) or not hasattr(values, "__iter__") else tuple(values)
