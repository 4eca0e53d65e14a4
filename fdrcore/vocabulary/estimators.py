"""The estimators of the FDR."""

from dataclasses import dataclass

from fdrcore.vocabulary.terms import Term


@dataclass(frozen=True)
class Estimator(Term):
    short: str  # for a legend
    curve: str  # a function of a Skeleton and a Resampling, which returns a Curve
    sentence: str  # completes "The FDR was estimated by"
    null_count: str = ""  # of a step-up procedure: from the hypotheses m to the null p-values expected below t, over t
    resamples: bool = False
    needs_probabilities: bool = False


ESTIMATORS = {
    "bh": Estimator(
        "Benjamini-Hochberg",
        "Expected false links from the p-values and the number of pairs.",
        "BH",
        "fdr.estimators.analytic:bh_curve",
        "the step-up procedure (Benjamini and Hochberg, 1995) on each link's largest p-value "
        "(Armen and Tsamardinos, 2014)",
        null_count="search.stepup:independent_nulls",
    ),
    "by": Estimator(
        "Benjamini-Yekutieli",
        "A stricter form of BH that allows any dependence between tests.",
        "BY",
        "fdr.estimators.analytic:by_curve",
        "the step-up procedure for dependent tests (Benjamini and Yekutieli, 2001) on each link's largest p-value "
        "(Armen and Tsamardinos, 2014)",
        null_count="search.stepup:dependent_nulls",
    ),
    "bootstrap": Estimator(
        "Parametric bootstrap",
        "Counts false links in data drawn from a fitted network.",
        "Bootstrap",
        "fdr.estimators.bootstrap:bootstrap_curve",
        "a parametric bootstrap with {resamples} samples from a fitted network (Armen and Tsamardinos, 2014)",
        resamples=True,
    ),
    "permutation": Estimator(
        "Permutation",
        "Counts the links that appear after shuffling the data.",
        "Permutation",
        "fdr.estimators.permutation:permutation_curve",
        "{resamples} permutations within the strata of a fitted network (Armen and Tsamardinos, 2014)",
        resamples=True,
    ),
    "posterior": Estimator(
        "Posterior",
        "The mean probability that the kept links are false.",
        "Posterior",
        "fdr.estimators.analytic:posterior_curve",
        "the mean probability that the kept links are false",
        needs_probabilities=True,
    ),
}

STEP_UP = {name: estimator for name, estimator in ESTIMATORS.items() if estimator.null_count}
