"""An analysis in words and in code: its settings, a methods paragraph, and the lines that reproduce it."""

from collections import Counter
from dataclasses import fields
from typing import Any

from fdrcore import __version__
from fdrcore.data.notes import plural
from fdrcore.networks.recipe import Recipe
from fdrcore.views.analysis import Analysis
from fdrcore.vocabulary import ESTIMATORS, METHODS, RELIABILITY_RULES, TESTS

REFERENCES = {
    "Armen and Tsamardinos, 2014": "Armen, A. P. and Tsamardinos, I. (2014). Estimation and control of the false "
    "discovery rate of Bayesian network skeleton identification. Technical report FORTH-ICS TR-441.",
    "Benjamini and Hochberg, 1995": "Benjamini, Y. and Hochberg, Y. (1995). Controlling the false discovery rate: a "
    "practical and powerful approach to multiple testing. Journal of the Royal Statistical Society B 57, 289–300.",
    "Benjamini and Yekutieli, 2001": "Benjamini, Y. and Yekutieli, D. (2001). The control of the false discovery "
    "rate in multiple testing under dependency. Annals of Statistics 29, 1165–1188.",
    "Friedman and Koller, 2003": "Friedman, N. and Koller, D. (2003). Being Bayesian about network structure. "
    "Machine Learning 50, 95–125.",
    "Li and Wang, 2009": "Li, J. and Wang, Z. J. (2009). Controlling the false discovery rate of the association/"
    "causality structure learned with the PC algorithm. Journal of Machine Learning Research 10, 475–514.",
    "Mahdi and Mezey, 2013": "Mahdi, R. and Mezey, J. (2013). Sub-local constraint-based learning of Bayesian "
    "networks using a joint dependence criterion. Journal of Machine Learning Research 14, 1563–1603.",
    "Spirtes et al., 2000": "Spirtes, P., Glymour, C. and Scheines, R. (2000). Causation, Prediction, and Search.",
    "Tsamardinos et al., 2006": "Tsamardinos, I., Brown, L. E. and Aliferis, C. F. (2006). The max-min hill-climbing "
    "Bayesian network structure learning algorithm. Machine Learning 65, 31–78.",
}
SEARCHES = {
    "mmpc": "the max-min parents and children algorithm (Tsamardinos et al., 2006)",
    "pc": "the order-independent skeleton phase of the PC algorithm (Spirtes et al., 2000)",
    "pc-fdr": "the PC-FDR algorithm (Li and Wang, 2009)",
    "lmm": "the light mutual min algorithm (Mahdi and Mezey, 2013)",
    "consensus": "Bayesian averaging over networks (Friedman and Koller, 2003), with each link's posterior checked by "
    "tests of independence and calibrated on simulated data",
}
ESTIMATES = {
    "bh": "the step-up procedure (Benjamini and Hochberg, 1995) on each link's largest p-value",
    "by": "the step-up procedure for dependent tests (Benjamini and Yekutieli, 2001) on each link's largest p-value",
    "bootstrap": "a parametric bootstrap with {resamples} samples from a fitted network",
    "permutation": "{resamples} permutations within the strata of a fitted network",
    "posterior": "the mean probability that the kept links are false",
}


def methods_paragraph(analysis: Analysis) -> str:
    result, skeleton = analysis.result, analysis.result.skeleton
    data, settings, (scale, value) = skeleton.data, skeleton.settings, analysis.threshold
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(data.kinds).most_common())
    sought = "skeleton of a Bayesian network" if settings.target is None else f"neighbourhood of {settings.target}"
    assumed = int(skeleton.assumed.sum())
    sentences = [
        f"We analysed {data.n_rows:,} observations of {len(data.names):,} variables ({kinds})",
        f"with fdrcore {__version__}.",
        f"The {sought} was learned by {SEARCHES[settings.method]}.",
        _tests_sentence(analysis),
        "Missing values were not imputed: each test used the rows that were complete for its variables."
        * bool(data.incomplete.any()),
        f"{plural(len(data.derived), 'variable')} that followed exactly from others took no part in conditioning."
        * (bool(data.derived) and settings.test == "auto"),
        "Prior knowledge restricted the search"
        + f" and supplied {plural(assumed, 'untested link')}" * bool(assumed)
        + "."
        if data.knowledge
        else "",
        f"The false discovery rate (FDR) among the {skeleton.hypotheses:,} candidate pairs was estimated by "
        f"{ESTIMATES[result.estimator].format(resamples=result.resamples)} (Armen and Tsamardinos, 2014).",
        (f"At an FDR level of {value:.3g}" if scale == "q" else f"At a {skeleton.scale} threshold of {value:.3g}")
        + f" we kept {plural(analysis.kept - assumed, 'link')}, with an estimated FDR of {analysis.fdr:.2g}.",
        "A link is a dependence that no tested set of other variables explains, and is not proof of causation.",
    ]
    return " ".join(filter(None, sentences))


def _tests_sentence(analysis: Analysis) -> str:
    data, settings = analysis.result.skeleton.data, analysis.result.skeleton.settings
    calibrated = [
        "the larger p-value of the G test and a moment-matched Pearson test for categories" * bool(len(data.codes)),
        "a likelihood-ratio test on normal scores, with terms for curves, where a number took part"
        * bool(len(data.numbers)),
    ]
    test = {
        "auto": ", and ".join(filter(None, calibrated)),
        "g": "the G test with adjusted degrees of freedom",
        "fisher-z": "Fisher's z test of partial correlation",
    }[settings.test]
    terms = [f"significance level {settings.alpha:g}"]
    if settings.max_k is not None:
        terms.append(f"searching conditioning sets of up to {plural(settings.max_k, 'variable')}")
    if settings.reliability != "none":
        terms.append(f"unreliable tests skipped by the {RELIABILITY_RULES[settings.reliability].label}")
    return f"Conditional independence was tested by {test} ({'; '.join(terms)})."


def references(analysis: Analysis) -> list[str]:
    paragraph = methods_paragraph(analysis)
    return [text for citation, text in REFERENCES.items() if citation in paragraph]


def settings_table(analysis: Analysis) -> list[tuple[str, str]]:
    result, settings = analysis.result, analysis.result.skeleton.settings
    named = {"method", "test", "reliability", "alpha", "max_k", "seed"}
    return [
        ("Method", METHODS[settings.method].label),
        ("Test", TESTS[settings.test].label),
        ("Reliability rule", RELIABILITY_RULES[settings.reliability].label),
        ("Significance level", f"{settings.alpha:g}"),
        ("Largest conditioning set", "No limit" if settings.max_k is None else str(settings.max_k)),
        *((name, str(value)) for name, value in _changed(settings).items() if name not in named),
        (
            "FDR estimator",
            ESTIMATORS[result.estimator].label + f", {result.resamples} resamples" * bool(result.resamples),
        ),
        ("Threshold", "{} = {:.3g}".format(*analysis.threshold)),
        ("Seed", str(settings.seed)),
        ("Tests performed", f"{result.skeleton.test_count:,}"),
        ("Version", f"fdrcore {__version__}"),
    ]


def python_lines(analysis: Analysis) -> str:
    result, recipe = analysis.result, analysis.recipe
    resampling = {"resamples": result.resamples, "seed": result.seed} if result.resamples else {}
    choices = _changed(recipe.choices) if recipe else {}
    lines = ["import fdrcore", "", _table_line(recipe)]
    if knowledge := result.skeleton.data.knowledge:
        parts = {
            name: sorted(part, key=str) if isinstance(part, frozenset) else part
            for name, part in _changed(knowledge).items()
        }
        lines.append(f"knowledge = {_call('fdrcore.Knowledge', **parts)}")
    return "\n".join(
        [
            *lines,
            f"data = {_call('fdrcore.prepare', 'table', *['knowledge=knowledge'] * bool(knowledge), **choices)}",
            f"skeleton = {_call('fdrcore.learn', 'data', **_changed(result.skeleton.settings))}",
            f"result = {_call('fdrcore.estimate_fdr', 'skeleton', estimator=result.estimator, **resampling)}",
            f"links = {_call('result.select', **analysis.level)}",
        ]
    )


def _table_line(recipe: Recipe | None) -> str:
    if recipe is None:
        return "table = ...  # your DataFrame; pass your own choices to prepare as well"
    if recipe.kind == "network":
        return f"table = fdrcore.load_network({recipe.name!r}).sample({recipe.rows}, seed={recipe.seed})"
    if recipe.kind == "example":
        return f"table, reference = fdrcore.load_example({recipe.name!r})"
    return f"table = {_call('fdrcore.read_table', repr(recipe.name), **_changed(recipe.reading))}"


def _changed(options: Any) -> dict[str, Any]:
    """The fields of a dataclass that differ from their defaults."""
    defaults = vars(type(options)())
    return {
        field.name: value
        for field in fields(options)
        if (value := getattr(options, field.name)) != defaults[field.name]
    }


def _call(function: str, *code: str, **options: Any) -> str:
    return f"{function}({', '.join([*code, *(f'{name}={value!r}' for name, value in options.items())])})"
