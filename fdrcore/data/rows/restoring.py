"""The columns and choices that give a table of variables its structure again, where the user's file is unknown."""

from typing import Any

import pandas as pd

from fdrcore.data.choices import COMMON_FACTOR
from fdrcore.data.rows.structure import RowStructure


def with_row_columns(table: pd.DataFrame, structure: RowStructure | None) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The table with its group, time and adjusted columns as numbers, and the options of `prepare` that name them."""
    options: dict[str, Any] = {"group": False, "time": False, "adjust": False, "counts": False}
    if structure is None:
        return table, options
    table = table.copy()

    def added(name: object, values: Any) -> str:
        text = str(name)
        while text in table:
            text += "′"
        table[text] = values
        return text

    if structure.groups is not None:
        options["group"] = added("group" if structure.group is None else structure.group, structure.groups)
    if structure.steps is not None:
        options["time"] = added(structure.time[0], structure.steps) if structure.time else True
        options["lags"] = structure.lags
    adjusted = []
    for name, values, continuous in zip(
        structure.adjusted, structure.adjusted_values, structure.continuous, strict=True
    ):
        adjusted.append(added(name, values if continuous else pd.Series(values).map("level {:.0f}".format)))
    if adjusted or structure.composition or structure.common_factor:
        options["adjust"] = adjusted + [COMMON_FACTOR] * structure.common_factor
    return table, options
