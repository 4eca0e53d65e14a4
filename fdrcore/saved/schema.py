"""The records of a saved analysis or study. The strings are the files' own names: never change or remove one.

To add a field, add `Field("key", absent=...)` to its record, with the value that means what older files meant.
To rename one in the code, write `Field("old_name", "new_name")`. To add a class, add a `Record`.
"""

from typing import Any

import numpy as np

from fdrcore.data.choices import Choices, Reading
from fdrcore.data.dataset import Dataset, Derived
from fdrcore.data.knowledge import Knowledge
from fdrcore.data.notes import Note
from fdrcore.data.rows.nuisance import Nuisance
from fdrcore.data.rows.structure import RowStructure
from fdrcore.fdr.result import Curve, FdrResult
from fdrcore.networks.recipe import Recipe
from fdrcore.networks.reference import ReferenceGraph
from fdrcore.saved.records import Field, Record
from fdrcore.search.effects.record import Effect
from fdrcore.search.rows.scope import Scope
from fdrcore.search.settings import Settings
from fdrcore.search.skeleton import Part, Skeleton


class _SkeletonRecord(Record):
    def values(self, instance: Skeleton) -> dict[str, Any]:
        """Its effects are worked out now, so that a later release opens these and not its own."""
        return super().values(instance) | {"effects": instance.effects}


def _effects_of_deciding_tests(saved: dict[str, Any]) -> tuple[Effect, ...]:
    """Release 0.1.0 showed the p-value, strength and sign of a link's weakest test, and had no effect sizes."""
    names, columns = (
        saved["data"].names,
        (saved[key].tolist() for key in ("log_p", "tests", "given", "strength", "sign")),
    )
    return tuple(
        Effect(log_p=log_p, n=int(rows), given=tuple(names[z] for z in given if z >= 0), strength=strength, sign=sign)
        for log_p, (_, _, rows), given, strength, sign in zip(*columns, strict=True)
    )


RECORDS = (
    Record(
        "effect",
        Effect,
        "kind",
        "estimate",
        "low",
        "high",
        "log_p",
        "n",
        "given",
        "strength",
        "sign",
        "plain_sign",
        "compared",
    ),
    Record(
        "choices",
        Choices,
        "kinds",
        "missing",
        "exclude",
        "only",
        "bins",
        "order",
        Field("group", absent=False),
        Field("time", absent=False),
        Field("lags", absent=None),
        Field("adjust", absent=False),
        Field("counts", absent=False),
        Field("n", absent=None),
    ),
    Record(
        "curve",
        Curve,
        "log_t",
        "values",
    ),
    Record(
        "dataset",
        Dataset,
        "names",
        "kinds",
        "labels",
        "codes",
        "numbers",
        "derived",
        "notes",
        "knowledge",
        Field("structure", absent=None),
        Field("nuisance", absent=None),
        Field("dummies", absent=()),
        Field("constants", absent=()),
        Field("descriptions", absent=lambda _: {}),
        Field("from_matrix", absent=False),
    ),
    Record("nuisance", Nuisance, "factors", "covariates", "design_effect"),
    Record(
        "row_structure",
        RowStructure,
        "nuisance",
        "group",
        "groups",
        "time",
        "steps",
        "lags",
        "adjusted",
        "adjusted_values",
        "continuous",
        "composition",
        "common_factor",
        "targets",
    ),
    Record(
        "derived",
        Derived,
        "column",
        "sources",
        "twin",
    ),
    Record(
        "result",
        FdrResult,
        "skeleton",
        "estimator",
        "curve",
        "resamples",
        "seed",
        "seconds",
    ),
    Record(
        "knowledge",
        Knowledge,
        "forbidden",
        "required",
        "tiers",
        "closed_tiers",
    ),
    Record(
        "note",
        Note,
        "column",
        "text",
    ),
    Record(
        "reading",
        Reading,
        "sheet",
        "separator",
        "decimal",
        "encoding",
        "skip_rows",
        "header_rows",
        "variables_in_rows",
        "exact_labels",
    ),
    Record(
        "recipe",
        Recipe,
        "kind",
        "name",
        "content",
        "rows",
        "seed",
        "reading",
        "choices",
        "knowledge",
        "reference",
    ),
    Record(
        "reference_graph",
        ReferenceGraph,
        "names",
        "arcs",
        "undirected",
        Field("by_position", absent=False),
        Field("ids", absent=()),
    ),
    Record(
        "settings",
        Settings,
        "method",
        "test",
        "reliability",
        "alpha",
        "max_k",
        "seed",
        "target",
        "power_size",
        "effect_size",
        "search_q",
        "search_estimator",
        "heuristic",
        "omega",
        "gamma",
        Field("second_look", absent=None),
        Field("hub_bound", absent=None),
        Field("blind_tests", absent=None),
        Field("derived_columns", absent=None),
        Field("lmm_floor", absent=None),
    ),
    _SkeletonRecord(
        "skeleton",
        Skeleton,
        "data",
        "settings",
        "pairs",
        "log_p",
        "log_scale",
        "given",
        "tests",
        Field("strength", "test_strength"),
        Field("sign", "test_sign"),
        "assumed",
        Field("derived", absent=lambda saved: np.zeros(len(saved["pairs"]), bool)),
        Field("also", absent=lambda saved: np.zeros((len(saved["pairs"]), 2, 0), np.int64)),
        "aware",
        "hypotheses",
        "test_count",
        "seconds",
        Field("procedure", absent=()),
        Field("effects", "saved_effects", absent=_effects_of_deciding_tests),
        Field("parts", absent=()),
    ),
    Record("part", Part, "skeleton", "columns", "lags", "level", "ranks", "rows", "scope"),
    Record("scope", Scope, "ratios", "composition", "pooled", "independent", "taken", "fixed"),
)
