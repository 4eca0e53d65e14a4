"""Measures the estimators, stability and the check on data like one's own, under default settings, as Markdown.

python -m benchmarks.estimators [PART ...]
"""

from argparse import ArgumentParser

import numpy as np
from scipy.stats import mannwhitneyu

import fdrcore
from benchmarks.parts import Rows, parse_parts, print_rows

KINDS = {
    "categorical": (["alarm", "child", "insurance", "water"], 0.0),
    "Gaussian": (["ecoli70", "gaussian-30-45"], 0.0),
    "mixed, 10% missing": (["mixed-20-30", "mixed-20-30-1"], 0.1),
}


def control() -> Rows:
    estimators = ["bh", "by", "bootstrap", "permutation"]
    yield ["Data", *estimators]
    for kind, (networks, missing) in KINDS.items():
        study = fdrcore.Study(
            networks=networks, sizes=[200, 1000], replicates=5, estimators=estimators, missing=missing
        )
        means = fdrcore.run_study(study).table.groupby("estimator").mean()
        yield [kind, *(f"{means.undercontrol[name]:.3f} / {means.procpower[name]:.2f}" for name in estimators)]


def stability() -> Rows:
    yield ["Network", "Resample", "Links found", "Stability of true links", "Of false links", "AUC"]
    for name in ("hepar2", "win95pts", "ecoli70"):
        network = fdrcore.load_network(name)
        skeletons = [fdrcore.learn(network.dataset(500, seed)) for seed in range(5)]
        is_true = np.concatenate([fdrcore.evaluate(fdrcore.estimate_fdr(each), network).is_true for each in skeletons])
        for title, repeats in (("distinct rows", False), ("with repeats", True)):
            shares = np.concatenate([fdrcore.stability(each, repeats=repeats) for each in skeletons])
            true, false = shares[is_true], shares[~is_true]
            auc = mannwhitneyu(true, false).statistic / len(true) / len(false)
            found = np.mean([_growth(each, repeats) for each in skeletons])
            yield [name, title, f"× {found:.2f}", f"{true.mean():.2f}", f"{false.mean():.2f}", f"{auc:.2f}"]


def _growth(skeleton: fdrcore.Skeleton, repeats: bool) -> float:
    """The links in one resample, over those in the table itself."""
    data = skeleton.data
    rows = np.random.default_rng(0).integers(data.n_rows, size=data.n_rows)
    return len(fdrcore.learn(data.take(rows if repeats else np.unique(rows)))) / len(skeleton)


def check() -> Rows:
    yield ["Network", "Set-up", "FDR: check", "FDR: truth", "Found: check", "Found: truth"]
    setups = {
        "default": (fdrcore.Settings(method="consensus"), "posterior"),
        "the report's": (fdrcore.report_settings(), "by"),
    }
    for name, title in [(name, "default") for name in ("alarm", "hepar2", "ecoli70", "barley")] + [
        (name, "the report's") for name in ("barley", "mildew")
    ]:
        (settings, estimator), network = setups[title], fdrcore.load_network(name)
        result = fdrcore.estimate_fdr(fdrcore.learn(network.dataset(1000), **vars(settings)), estimator)
        checked = fdrcore.check_calibration(result).at(0.05).iloc[0]
        study = fdrcore.Study(networks=[name], sizes=[1000], methods={title: settings}, estimators=[estimator])
        truth = fdrcore.run_study(study).table.iloc[0]
        found = truth["procpower_at_0.05"] * len(network.arcs)
        yield [name, title, f"{checked.fdr:.2f}", f"{truth['fdr_at_0.05']:.2f}", f"{checked.found:.0f}", f"{found:.0f}"]


PARTS = {part.__name__: part for part in (control, stability, check)}


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    options = parse_parts(parser, PARTS)
    for name in options.parts:
        print_rows(PARTS[name]())


if __name__ == "__main__":
    main()
