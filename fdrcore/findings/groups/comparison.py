"""The one entry point to differences between groups."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.data.dataset import Dataset
from fdrcore.errors import InputError
from fdrcore.fdr.estimation import estimate_fdr
from fdrcore.findings.groups.odds import compare_odds
from fdrcore.findings.groups.slopes import LEAST_ROWS, Sample, compare_slopes, has_order
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.runtime.progress import Progress
from fdrcore.search.effects.models import measure
from fdrcore.search.effects.record import ETA, Effect
from fdrcore.search.effects.terms import Terms
from fdrcore.search.learning import learn, run_search
from fdrcore.search.problem import position_of
from fdrcore.search.skeleton import HasSkeleton, Skeleton, as_skeleton

MOST_GROUPS = 20
POOLED_SHARE = 0.8  # of the error rate goes to the links of all rows together, and the rest to every other pair
OWN_LEVEL = 0.05  # the FDR at which a group's own search adds a pair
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
    share: float  # of the error rate
    effects: tuple[Effect, ...]  # one for each group
    q_value: float = np.nan


@dataclass(frozen=True, eq=False)
class GroupComparison:
    data: Dataset
    by: Hashable
    labels: tuple[str, ...]
    sizes: tuple[int, ...]
    links: tuple[Difference, ...]  # clearest first

    @property
    def table(self) -> pd.DataFrame:
        rows = [self._row(link) for link in self.links]
        return pd.DataFrame(
            rows or None, columns=list(self._row(Difference(0, 0, 1, 1, (Effect(),) * len(self.labels))))
        )

    def _row(self, link: Difference) -> dict[str, Any]:
        measured = max(link.effects, key=lambda effect: (bool(effect.kind), len(effect.given)))
        row = {"x": self.data.names[link.x], "y": self.data.names[link.y], "p_value": link.p_value}
        row["q_value"] = link.q_value
        for prefix, field in (("effect", "estimate"), ("low", "low"), ("high", "high"), ("n", "n")):
            row |= {f"{prefix}_{label}": getattr(e, field) for label, e in zip(self.labels, link.effects, strict=True)}
        return row | {"effect_kind": measured.kind, "given": measured.given, "compared": measured.compared}


def differences(
    table: pd.DataFrame | Dataset | Skeleton | HasSkeleton | Any,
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
        `given` and `compared`, as in `links`.

    Examples
    --------
    >>> import fdrcore, numpy as np, pandas as pd
    >>> dose, noise, coin = np.random.default_rng(0).normal(size=(3, 1000))
    >>> table = pd.DataFrame({"arm": np.where(coin > 0, "drug", "placebo"), "dose": dose})
    >>> table["relief"] = np.where(coin > 0, dose, 0) + noise
    >>> found = fdrcore.differences(table, by="arm")
    >>> found.loc[found.q_value <= 0.05, ["x", "y", "effect_drug", "effect_placebo"]].round(1).abs
    """
    if not isinstance(getattr(table, "skeleton", table) if not isinstance(table, pd.DataFrame) else table, Skeleton):
        data = table if isinstance(table, Dataset) else _prepared(table, by)
        _groups(data, by)
        table = learn(data, threads=threads, progress=progress)
    return compare_groups(as_skeleton(table, "differences"), by, threads, progress).table


def _prepared(table: Any, by: Hashable) -> Dataset:
    from fdrcore.data.preparation import prepare

    if not isinstance(by, Hashable):
        raise InputError(f"by must be the name of one column, not {by!r}.")
    return prepare(table, kinds={by: "categorical"})


def group_columns(data: Dataset) -> list[Hashable]:
    """The variables that could split the rows."""
    return [name for name, labels in zip(data.names, data.labels, strict=True) if 2 <= len(labels) <= MOST_GROUPS]


def _groups(data: Dataset, by: Hashable) -> dict[str, NDArray[np.bool_]]:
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
    groups, progress = _groups(skeleton.data, by), progress or Progress()
    links = list(_compare(skeleton, by, list(groups.values()), threads, progress))
    sizes = tuple(int(rows.sum()) for rows in groups.values())
    return GroupComparison(skeleton.data, by, tuple(groups), sizes, _with_q_values(links))


def _compare(
    skeleton: Skeleton, by: Hashable, groups: Sequence[NDArray[np.bool_]], threads: int | None, progress: Progress
) -> Iterator[Difference]:
    """Where a link is the same in every group, finding it in all the rows says nothing of its apparent difference.

    Finding it in one group alone does, so such a pair is tested as one of all the pairs that were not linked.
    """
    data, split = skeleton.data, position_of(skeleton.data, by)
    parts = [data.take(np.flatnonzero(rows)) for rows in groups]
    pooled = {(x, y) for x, y in np.sort(skeleton.pairs[: skeleton.believed]).tolist() if split not in (x, y)}
    own: set[tuple[int, int]] = set()
    for part in parts:
        found = run_search(part, skeleton.settings, threads=threads, progress=progress)
        own |= {(x, y) for x, y in np.sort(found.pairs[: estimate_fdr(found).count(q=OWN_LEVEL)]).tolist()}
    pairs = sorted(pair for pair in pooled | own if split not in pair)
    others = max((len(data.names) - 1) * (len(data.names) - 2) // 2 - len(pooled), 1)
    terms = [Terms(part, np.unique(np.array(pairs, int)).tolist()) for part in parts]
    adjustment = skeleton.effect_model.adjustment
    progress.begin("Comparing the groups", len(pairs))
    with one_blas_thread():
        for x, y in pairs:
            progress.check()
            cause, effect, given = adjustment.of(x, y)
            settled = adjustment.chance_of_order(cause, effect) >= SETTLED
            p_value, effects = _compare_link(terms, cause, effect, [z for z in given if z != split], settled)
            share = POOLED_SHARE / len(pooled) if (x, y) in pooled else (1 - POOLED_SHARE) / others
            if not np.isnan(p_value):
                yield Difference(x, y, p_value, share, effects)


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


def _with_q_values(links: list[Difference]) -> tuple[Difference, ...]:
    """Benjamini and Hochberg's procedure with weights (Genovese, Roeder and Wasserman 2006)."""
    links = sorted(links, key=lambda link: link.p_value / link.share)
    estimates = np.array([link.p_value / link.share / rank for rank, link in enumerate(links, 1)])
    q_values = np.minimum(np.minimum.accumulate(estimates[::-1])[::-1], 1.0)
    return tuple(link._replace(q_value=max(float(q), link.p_value)) for link, q in zip(links, q_values, strict=True))
