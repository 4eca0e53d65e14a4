"""Several results for one table, side by side."""

from collections.abc import Sequence

import pandas as pd

from fdrcore.views.analysis import link_keys
from fdrcore.views.charts.curves import Series
from fdrcore.views.text.wording import duration, percent


def comparison_table(series: Sequence[Series], q: float) -> pd.DataFrame:
    kept = [set(link_keys(one.result.skeleton)[: one.result.count(q=q)]) for one in series]
    rows = []
    for index, (name, result, evaluation, _) in enumerate(series):
        own = kept[index].difference(*kept[:index], *kept[index + 1 :])
        row: dict[str, object] = {"Search": name, "Links": len(kept[index]), "Its own": len(own)}
        if evaluation:
            outcome = evaluation.at(q=q)
            row |= {"Realised FDR": percent(outcome.realised_fdr), "Power": percent(outcome.power)}
            row["ROC area"] = f"{evaluation.auc:.3f}"
        row |= {"Tests": f"{result.skeleton.test_count:,}", "Search time": duration(result.skeleton.seconds)}
        rows.append(row | {"Estimate time": duration(result.seconds)})
    return pd.DataFrame(rows)
