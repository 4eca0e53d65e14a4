"""Several results for one table, side by side."""

from collections.abc import Hashable, Sequence
from itertools import compress

import pandas as pd

from fdrcore.evaluation.arrows import can_score, score_arrows
from fdrcore.fdr.result import FdrResult
from fdrcore.findings.arrows.directions import Arrows
from fdrcore.views.analysis import link_keys
from fdrcore.views.charts.curves import Series
from fdrcore.views.text.wording import duration, percent


def comparison_table(series: Sequence[Series], q: float, arrows: Sequence[Arrows | None] = ()) -> pd.DataFrame:
    """`arrows` has those of each series, where they are ready."""
    kept = [_counted_links(one.result, q) for one in series]
    rows = []
    for index, (name, result, evaluation, _) in enumerate(series):
        own = kept[index].difference(*kept[:index], *kept[index + 1 :])
        row: dict[str, object] = {"Search": name, "Links": len(kept[index]), "Its own": len(own)}
        if evaluation:
            outcome = evaluation.at(q=q)
            row |= {"Realised FDR": percent(outcome.realised_fdr), "Power": percent(outcome.power)}
            row["ROC area"] = f"{evaluation.auc:.3f}"
        if arrows and (found := arrows[index]):
            row["Arrows"] = len(found.kept(q))
            if evaluation and can_score(evaluation):
                score = score_arrows(found, evaluation, q)
                row |= {"Wrong arrows": percent(score.realised_fdr), "Arcs found": percent(score.power)}
        row |= {"Tests": f"{result.skeleton.test_count:,}", "Search time": duration(result.skeleton.seconds)}
        rows.append(row | {"Estimate time": duration(result.seconds)})
    return pd.DataFrame(rows)


def _counted_links(result: FdrResult, q: float) -> set[Hashable]:
    """As in a headline, which leaves definitions out."""
    return set(compress(link_keys(result.skeleton), ~result.skeleton.derived[: result.count(q=q)]))
