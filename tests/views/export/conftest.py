import pytest

import fdrcore
from fdrcore.data.choices import Choices, Reading
from fdrcore.networks.recipe import Recipe
from fdrcore.views.analysis import Analysis
from tests.views.export.names import NAMES, awkward_csv


@pytest.fixture(scope="session")
def analysis():
    """A chain of variables with awkward names, with a choice of each sort and a reference graph."""
    recipe = Recipe(
        "table",
        "<i>my</i> table.csv",
        awkward_csv(),
        reading=Reading(separator=","),
        choices=Choices(missing={NAMES[0]: [0]}),
        knowledge=fdrcore.Knowledge(required=[(NAMES[0], NAMES[-1])]),
    )
    return Analysis(fdrcore.estimate_fdr(fdrcore.learn(recipe.data, method="mmpc", alpha=0.04)), recipe, ("q", 0.01))
