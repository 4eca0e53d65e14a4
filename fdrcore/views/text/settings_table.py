"""The settings of an analysis, as rows of a name and a value."""

from fdrcore.views.analysis import Analysis
from fdrcore.views.text.reproduction import changed_fields
from fdrcore.vocabulary import ESTIMATORS, METHODS, RELIABILITY_RULES, TESTS


def settings_table(analysis: Analysis) -> list[tuple[str, str]]:
    result, settings = analysis.result, analysis.result.skeleton.settings
    named = {"method", "test", "reliability", "alpha", "max_k", "seed"}
    return [
        ("Method", METHODS[settings.method].label),
        ("Test", TESTS[settings.test].label),
        ("Reliability rule", RELIABILITY_RULES[settings.reliability].label),
        ("Significance level", f"{settings.alpha:g}"),
        ("Largest conditioning set", "No limit" if settings.max_k is None else str(settings.max_k)),
        *((name, str(value)) for name, value in changed_fields(settings).items() if name not in named),
        (
            "FDR estimator",
            ESTIMATORS[result.estimator].label + f", {result.resamples} resamples" * bool(result.resamples),
        ),
        ("Threshold", "{} = {:.3g}".format(*analysis.threshold)),
        ("Seed", str(settings.seed)),
        ("Tests performed", f"{result.skeleton.test_count:,}"),
        ("Version", f"fdrcore {analysis.release}"),
    ]
