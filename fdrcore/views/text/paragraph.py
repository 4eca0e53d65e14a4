"""An analysis as a paper's methods paragraph, with its references."""

from collections import Counter

from fdrcore.data.notes import plural
from fdrcore.views.analysis import Analysis
from fdrcore.views.text.findings import finding_sentences
from fdrcore.views.text.rows import row_sentences
from fdrcore.vocabulary import ESTIMATORS, TESTS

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


def methods_paragraph(analysis: Analysis) -> str:
    result, skeleton = analysis.result, analysis.result.skeleton
    data, settings, (scale, value) = skeleton.data, skeleton.settings, analysis.threshold
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(data.kinds).most_common())
    sought = "skeleton of a Bayesian network" if settings.target is None else f"neighbourhood of {settings.target}"
    assumed = int(skeleton.assumed.sum())
    matrix = "the correlation matrix of " * data.from_matrix
    sentences = [
        f"We analysed {matrix}{data.n_rows:,} observations of {len(data.names):,} variables ({kinds})",
        f"with fdrcore {analysis.release}.",
        *row_sentences(skeleton),
        f"The {sought} was learned by {skeleton.method.sentence}.",
        *(skeleton.procedure or [f"The test of conditional independence was: {TESTS[settings.test].label}."]),
        "Each test used the rows that were complete for its variables." * bool(data.incomplete.any()),
        "Prior knowledge restricted the search"
        + f" and supplied {plural(assumed, 'untested link')}" * bool(assumed)
        + "."
        if data.knowledge
        else "",
        f"The false discovery rate (FDR) among the {skeleton.hypotheses:,} candidate pairs was estimated by "
        f"{ESTIMATORS[result.estimator].sentence.format(resamples=result.resamples)}.",
        (f"At an FDR level of {value:.3g}" if scale == "q" else f"At a {skeleton.scale} threshold of {value:.3g}")
        + f" we kept {plural(int(analysis.tested.sum()), 'link')}, with an estimated FDR of {analysis.fdr:.2g}.",
        "A link is a dependence that no tested set of other variables explains, and is not proof of causation.",
        *finding_sentences(analysis),
    ]
    return " ".join(filter(None, sentences))


def references(analysis: Analysis) -> list[str]:
    paragraph = methods_paragraph(analysis)
    return [text for citation, text in REFERENCES.items() if citation in paragraph]
