"""The one entry point to differences between groups."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.data.rows.nuisance import is_constant_within
from fdrcore.errors import InputError
from fdrcore.fdr.estimation import estimate_fdr
from fdrcore.fdr.result import FdrResult
from fdrcore.findings.groups.odds import compare_odds
from fdrcore.findings.groups.slopes import LEAST_ROWS, Sample, compare_slopes, has_order
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import run_interruptibly
from fdrcore.search.effects.codings import Terms
from fdrcore.search.effects.confounders import Adjustment
from fdrcore.search.effects.models import measure
from fdrcore.search.effects.record import ETA, Effect
from fdrcore.search.learning import learn, run_search
from fdrcore.search.problem import position_of
from fdrcore.search.rows.inner import BETWEEN
from fdrcore.search.settings import check_count
from fdrcore.search.skeleton import Part, Skeleton, as_skeleton, parts_of

MOST_GROUPS = 20
POOLED_SHARE = 0.8  # of the error rate goes to the links of all rows together, and the rest to every other pair
OWN_LEVEL = 0.05  # the FDR at which a group's own search adds a pair
MOST_CORNERS = 4
WORTH_RETESTING = 0.05
SETTLED = 0.9  # the probability at which one end is taken to be the cause

METHODS_SENTENCE = (
    "Each link was compared between the groups of {by}, by Cochran's Q with sandwich variances where an end is "
    "continuous (both its correlation and its slope had to differ) and by a score test of common odds ratios "
    "otherwise. The FDR over all links was controlled by a weighted Benjamini–Hochberg procedure."
)


class Difference(NamedTuple):
    x: int  # positions in the Dataset
    y: int
    p_value: float
    effects: tuple[Effect, ...]  # one for each group
    pooled: bool = True  # it is a link in all the rows together
    lag: int = 0
    level: str = ""
    q_value: float = np.nan


@dataclass(frozen=True, eq=False)
class GroupComparison:
    names: tuple[Hashable, ...]  # of the Dataset's variables
    by: Hashable
    labels: tuple[str, ...]
    sizes: tuple[int, ...]
    links: tuple[Difference, ...]  # clearest first

    def count(self, q: float) -> int:
        return sum(link.q_value <= q for link in self.links)

    @property
    def table(self) -> pd.DataFrame:
        rows = [self._row(link) for link in self.links]
        return pd.DataFrame(rows or None, columns=list(self._row(Difference(0, 0, 1, (Effect(),) * len(self.labels)))))

    def _row(self, link: Difference) -> dict[str, Any]:
        measured = max(link.effects, key=lambda effect: (bool(effect.kind), len(effect.given)))
        row = {"x": self.names[link.x], "y": self.names[link.y], "p_value": link.p_value}
        row["q_value"] = link.q_value
        for prefix, field in (("effect", "estimate"), ("low", "low"), ("high", "high"), ("n", "n")):
            row |= {f"{prefix}_{label}": getattr(e, field) for label, e in zip(self.labels, link.effects, strict=True)}
        row |= {"effect_kind": measured.kind, "given": measured.given, "compared": measured.compared}
        return row | {"lag": link.lag, "level": link.level}


def differences(
    table: pd.DataFrame | Dataset | Skeleton | FdrResult | Any,
    by: Hashable,
    *,
    threads: int | None = None,
    progress: Progress | None = None,
) -> pd.DataFrame:
    """Test whether each link's effect differs between groups of rows, with the FDR held over all links.

    A shift in a variable's mean or spread alone is no difference.

    Parameters
    ----------
    table : DataFrame, path, Dataset, Skeleton or FdrResult
        Anything that `learn` takes, or its result, whose settings then serve the groups' searches too.
    by : column name
        Its values are the groups: from 2 to 20, of at least 10 rows each. Other rows are left out.
    threads : int, optional
        All cores by default. It never changes the result.
    progress : Progress, optional
        To watch or cancel the work from another thread.

    Returns
    -------
    DataFrame
        One row for each link that could be compared, clearest difference first: `x`, `y`, `p_value`, `q_value`;
        for each group G, `effect_G` with its 95% interval `low_G` and `high_G`, and `n_G`; and `effect_kind`,
        `given`, `compared`, `lag` and `level`, as in `links`.

    Examples
    --------
    >>> import fdrcore, numpy as np, pandas as pd
    >>> dose, noise, coin = np.random.default_rng(0).normal(size=(3, 1000))
    >>> table = pd.DataFrame({"arm": np.where(coin > 0, "drug", "placebo"), "dose": dose})
    >>> table["relief"] = np.where(coin > 0, dose, 0) + noise
    >>> found = fdrcore.differences(table, by="arm")
    >>> (link,) = found[found.q_value <= 0.05].itertuples()
    >>> link.x, link.y, round(link.effect_drug, 1), abs(link.effect_placebo) < 0.1
    ('dose', 'relief', 0.7, True)
    """
    if threads is not None:
        check_count("threads", threads, least=1)
    job = progress or Progress()
    if isinstance(table, Skeleton | FdrResult):
        skeleton = as_skeleton(table, "differences")
    else:
        data = table if isinstance(table, Dataset) else _prepared(table, by)
        _groups(data, by)  # a slip is refused before a long search
        skeleton = learn(data, threads=threads, progress=job)
    return run_interruptibly(lambda: compare_groups(skeleton, by, threads, job), job).table


def _prepared(table: Any, by: Hashable) -> Dataset:
    from fdrcore.data.preparation import prepare

    if not isinstance(by, Hashable):
        raise InputError(f"by must be the name of one column, not {by!r}.")
    return prepare(table, kinds={by: "categorical"})


def group_columns(data: Dataset) -> list[Hashable]:
    """The variables that could split the rows."""
    columns = zip(data.names, data.labels, strict=True)
    return [name for name, labels in columns if 2 <= len(labels) <= MOST_GROUPS and not data.from_matrix]


def _groups(data: Dataset, by: Hashable) -> dict[str, NDArray[np.bool_]]:
    data.require_rows("A comparison of groups")
    if data.structure is not None and by in data.structure.columns:
        raise InputError(
            f"{by!r} is being used to allow for dependent rows, so it is no variable. To compare its groups, stop "
            "using it as the group, the time or a column to adjust for."
        )
    variable = position_of(data, by)
    values = data.column(variable)
    distinct, counts = np.unique(values[data.present(variable)], return_counts=True)
    if len(distinct) > MOST_GROUPS:
        raise InputError(
            f"{by!r} has {len(distinct):,} values, and at most {MOST_GROUPS} groups can be compared. "
            "Cut it into bins, or choose another column."
        )
    large = distinct[counts >= LEAST_ROWS].tolist()
    if len(large) < 2:
        raise InputError(f"{by!r} needs two groups of at least {LEAST_ROWS} rows. Choose another column.")
    labels = data.labels[variable]
    return {labels[value] if labels else f"{value:g}": values == value for value in large}


def compare_groups(
    skeleton: Skeleton, by: Hashable, threads: int | None = None, progress: Progress | None = None
) -> GroupComparison:
    """Where a link is the same in every group, finding it in all the rows says nothing of its apparent difference.

    Finding it in one group alone does, so such a pair is tested as one of all the pairs that were not linked.
    """
    data, groups, progress = skeleton.data, _groups(skeleton.data, by), progress or Progress()
    split, links, pairs = position_of(data, by), list[Difference](), 0
    for part in parts_of(skeleton):
        # A unit that has rows in several of the groups has no mean in any one of them.
        if part.level != BETWEEN or _keeps_units_whole(data, groups):
            with one_blas_thread():
                links += _compare(part, data, split, [rows[part.rows] for rows in groups.values()], threads, progress)
            pairs += part.skeleton.hypotheses
    pooled = sum(link.pooled for link in links)
    shares = [POOLED_SHARE / pooled if link.pooled else (1 - POOLED_SHARE) / max(pairs - pooled, 1) for link in links]
    sizes = tuple(int(rows.sum()) for rows in groups.values())
    return GroupComparison(data.names, by, tuple(groups), sizes, _with_q_values(links, shares))


def _keeps_units_whole(data: Dataset, groups: dict[str, NDArray[np.bool_]]) -> bool:
    assert data.structure is not None and data.structure.groups is not None
    numbers, rows = np.nonzero(list(groups.values()))
    return is_constant_within(data.structure.groups[rows], numbers)


def _compare(
    part: Part, data: Dataset, split: int, groups: Sequence[NDArray[np.bool_]], threads: int | None, progress: Progress
) -> Iterator[Difference]:
    skeleton, columns, lags = part.skeleton, part.columns.tolist(), part.lags.tolist()

    def links_of(found: Skeleton, count: int) -> set[tuple[int, int]]:
        """With the earlier end first."""
        pairs = (
            sorted(pair, key=lambda end: (-lags[end], end))
            for pair in found.pairs[:count][~found.derived[:count]].tolist()
        )
        return {
            (x, y)
            for x, y in pairs
            if len({split, columns[x], columns[y]}) == 3 and part.scope.covers(columns[x], columns[y], lags[x])
        }

    if sum(rows.sum() >= LEAST_ROWS for rows in groups) < 2:
        return
    tables = [skeleton.data.take(np.flatnonzero(rows)) if rows.sum() >= LEAST_ROWS else None for rows in groups]
    pooled, own = links_of(skeleton, skeleton.believed), set()
    searches = [skeleton]
    for table in filter(None, tables):
        found = run_search(table, skeleton.settings, threads=threads, progress=progress)
        searches.append(found)
        own |= links_of(found, estimate_fdr(found).count(q=OWN_LEVEL))
    pairs = sorted(pooled | own)
    terms = [Terms(table, np.unique(np.array(pairs, int)).tolist()) for table in filter(None, tables)]
    # A link whose sign turns is missed in all the rows together. Unless it is given, its neighbours seem to differ too.
    believed = [search.pairs[: search.believed][~search.derived[: search.believed]] for search in searches]
    links = np.array([*dict.fromkeys(map(tuple, np.sort(np.concatenate(believed)).tolist()))], np.int64).reshape(-1, 2)
    links = links[(part.columns[links] != split).all(axis=1)]
    adjustment = Adjustment([each.data for each in terms], links, len(links), skeleton.settings.target is not None)
    progress.begin("Comparing the groups", len(pairs))
    for x, y in pairs:
        progress.advance()
        cause, effect, given = adjustment.of(x, y)
        settled = adjustment.chance_of_order(cause, effect) >= SETTLED
        p_value, measured = _compare_link(terms, cause, effect, given, settled)
        # Nor does a link differ if taking a third corner the other way explains the difference.
        for corner in adjustment.third_corners(x, y)[:MOST_CORNERS] if p_value < WORTH_RETESTING else ():
            other = [z for z in given if z != corner] if corner in given else [*given, corner]
            other_p, other_effects = _compare_link(terms, cause, effect, other, settled)
            if other_p > p_value:
                p_value, measured = other_p, other_effects if other_p > WORTH_RETESTING else measured
        if not np.isnan(p_value):
            remaining = iter(measured)
            effects = tuple(Effect() if table is None else next(remaining) for table in tables)
            yield Difference(columns[x], columns[y], p_value, effects, (x, y) in pooled, lags[x], part.level_of(x, y))


def _compare_link(
    groups: Sequence[Terms], x: int, y: int, given: list[int], settled: bool
) -> tuple[float, tuple[Effect, ...]]:
    """Every group gets the same covariates and the same form of effect."""
    data, effects = groups[0].data, [measure(terms, x, y, given) for terms in groups]
    measured = [(terms, effect) for terms, effect in zip(groups, effects, strict=True) if effect.kind]
    usable = [z for z in given if all(data.names[z] in effect.given for _, effect in measured)]
    curves = sum(effect.kind == ETA and terms[x].signed and terms[y].signed for terms, effect in measured)
    curved = 2 * curves > len(measured)
    if usable != given or curves:
        effects = [measure(terms, x, y, usable, curved) for terms in groups]
    samples = [Sample(terms, terms.rows((x, y, *usable)), usable) for terms in groups]
    samples = [sample for sample in samples if sample.varies(x) and sample.varies(y)]
    if len(samples) < 2:
        return np.nan, ()
    graded = [has_order(samples, end) and samples[0].terms[end].width > 1 for end in (x, y)]
    if not any(graded):
        return compare_odds(samples, x, y), tuple(effects)
    if not graded[1]:
        x, y = y, x
    either_way = not settled or not data.is_numeric[[x, y]].all()
    return compare_slopes(samples, x, y, curved=curved, either_way=either_way), tuple(effects)


def _with_q_values(links: list[Difference], shares: list[float]) -> tuple[Difference, ...]:
    """Benjamini and Hochberg's procedure with weights (Genovese, Roeder and Wasserman 2006)."""
    weighted = np.array([link.p_value for link in links]) / shares
    order = np.argsort(weighted, kind="stable")
    estimates = weighted[order] / np.arange(1, len(links) + 1)
    q_values = np.minimum(np.minimum.accumulate(estimates[::-1])[::-1], 1.0)
    return tuple(links[place]._replace(q_value=float(q)) for place, q in zip(order, q_values, strict=True))
