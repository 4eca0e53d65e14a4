"""The errors at one threshold, pair by pair, in plain words."""

from typing import Any

import pandas as pd

from fdrcore.evaluation.error_types import ERROR_TYPES, FALSE_POSITIVE_TYPES, ErrorTypes
from fdrcore.evaluation.scoring import Evaluation
from fdrcore.views.text.wording import probability


def error_table(types: ErrorTypes, level: dict[str, Any]) -> pd.DataFrame:
    rows = [
        (
            "False" if code in FALSE_POSITIVE_TYPES else "Missed",
            str(x),
            str(y),
            f"{ERROR_TYPES[code].label} ({code})",
            "" if given is None else ", ".join(map(str, given)) or "nothing",
            "" if pd.isna(p_value) else probability(p_value),
        )
        for x, y, code, given, p_value in types.at(**level).itertuples(index=False)
    ]
    return pd.DataFrame(
        rows, columns=["Error", "Variable", "Linked to", "Cause", "Deciding test: given", "Its p-value"]
    )


def excused_table(usual: Evaluation, relaxed: Evaluation, kept: int) -> pd.DataFrame:
    """The kept links that are false by the usual definition alone."""
    excused = usual.result.links[:kept][(usual.is_false & ~relaxed.is_false)[:kept]]
    return pd.DataFrame(
        {"Variable": excused.x.map(str), "Linked to": excused.y.map(str), "q-value": excused.q_value.map(probability)}
    )
