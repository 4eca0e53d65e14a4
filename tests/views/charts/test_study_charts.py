import pytest

import fdrcore
from fdrcore.views.charts.study_charts import CHARTS, study_figure


@pytest.fixture(scope="module")
def begun():
    methods = {"mmpc": fdrcore.report_settings(), "lmm": fdrcore.Settings(method="lmm")}
    options = {"networks": ["insurance"], "sizes": [100], "replicates": 1, "estimators": ["by"], "error_types": True}
    return fdrcore.run_study(fdrcore.Study(methods=methods, **options))


@pytest.mark.parametrize("name", CHARTS)
def test_a_size_that_has_no_sample_yet_gets_empty_panels(begun, name):
    def points(n):
        return sum(len(trace.x) for trace in study_figure(begun, name, n, ("insurance", "water")).data)

    assert points(1000) == 0 < points(100)
