"""Each variable's links, and how much of it they explain."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fdrcore.errors import check_result
from fdrcore.fdr.result import FdrResult
from fdrcore.runtime.blas import one_blas_thread
from fdrcore.search.effects.codings import Terms
from fdrcore.search.effects.confounders import thinned
from fdrcore.search.effects.models import whitener
from fdrcore.search.skeleton import Skeleton, parts_of

MOST_ROWS = 20_000
MOST_TERMS = 300


def variables(result: FdrResult, *, q: float | None = None, t: float | None = None) -> pd.DataFrame:
    """List each variable's links, and how well its neighbours predict it in rows that they were not fitted to.

    Parameters
    ----------
    result : FdrResult
        The result of `estimate_fdr`.
    q, t : float, optional
        The FDR level or the threshold at which links are kept. By default q = 0.05.

    Returns
    -------
    DataFrame
        One row for each variable: `variable`, `kind`, the number of its `links`, its `neighbours` (strongest first),
        and `explained`, a leave-one-out R² from 0 to 1. For labels that is the share of the Brier score removed.

    Examples
    --------
    >>> import fdrcore, numpy as np, pandas as pd
    >>> dose, noise, other = np.random.default_rng(0).normal(size=(3, 5000))
    >>> table = pd.DataFrame({"dose": dose, "relief": dose + noise, "other": other})
    >>> found = fdrcore.variables(fdrcore.estimate_fdr(fdrcore.learn(table)))
    >>> found.links.tolist(), found.explained.round(1).tolist()
    ([1, 1, 0], [0.5, 0.5, 0.0])
    """
    check_result(result, FdrResult, "variables", "estimate_fdr")
    return variable_table(result.skeleton, result.count(q=0.05 if q is None and t is None else q, t=t))


def variable_table(skeleton: Skeleton, kept: int) -> pd.DataFrame:
    data = skeleton.data
    neighbours = _neighbours(skeleton.pairs[:kept], len(data.names))
    names = [tuple(data.names[other] for other in dict.fromkeys(own)) for own in neighbours]
    return pd.DataFrame(
        {
            "variable": np.fromiter(data.names, object),
            "kind": data.kinds,
            "links": list(map(len, neighbours)),
            "neighbours": np.fromiter(names, object),
            "explained": explained(skeleton, kept),
        }
    )


def explained(skeleton: Skeleton, kept: int) -> NDArray[np.float64]:
    """With dependent rows, of what varies at the first level at which the variable has links."""
    shares = np.full(len(skeleton.data.names), np.nan)
    with one_blas_thread():
        for part in parts_of(skeleton):
            terms, links = Terms(thinned(part.skeleton.data, MOST_ROWS)), (part.ranks >= 0) & (part.ranks < kept)
            for variable, own in enumerate(_neighbours(part.skeleton.pairs[links], len(part.columns))):
                if own and not part.lags[variable] and np.isnan(shares[part.columns[variable]]):
                    shares[part.columns[variable]] = _left_out_r2(terms, variable, own)
    return np.nan_to_num(shares)


def _neighbours(pairs: NDArray[np.int64], size: int) -> list[list[int]]:
    neighbours: list[list[int]] = [[] for _ in range(size)]
    for x, y in pairs.tolist():
        neighbours[x].append(y)
        neighbours[y].append(x)
    return neighbours


def _left_out_r2(terms: Terms, variable: int, neighbours: list[int]) -> float:
    """The better of a straight and a curved additive model. A left-out error is the residual over 1 - leverage."""
    data, rows = terms.data, terms.rows([variable])
    if len(rows) < 3:
        return 0.0
    outcome = terms.linear([variable], rows)[1:]
    if not terms[variable].signed:
        outcome = np.vstack([outcome, 1 - outcome.sum(axis=0)])
    outcome, best = terms.centred(outcome, rows)[0], 0.0
    gaps = [~data.present(other)[rows] for other in neighbours if data.incomplete[other]]
    for curved in (False, True):
        blocks = [terms[other].terms(rows)[: None if curved else terms[other].linear] for other in neighbours]
        design = terms.centred(np.vstack([*blocks, *gaps])[:MOST_TERMS], rows)[0]
        basis = whitener(design @ design.T, len(rows)).T @ design
        errors = (outcome - outcome @ basis.T @ basis) / np.maximum(1 - 1 / len(rows) - (basis**2).sum(axis=0), 0.05)
        best = max(best, 1 - np.vdot(errors, errors) / max(np.vdot(outcome, outcome), 1e-12))
    return float(best)
