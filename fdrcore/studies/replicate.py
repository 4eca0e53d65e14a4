"""One sample, put through every method and estimator of a study."""

from zlib import crc32

import numpy as np

from fdrcore.errors import InputError
from fdrcore.evaluation.arrows import score_arrows
from fdrcore.evaluation.error_types import classify_errors
from fdrcore.evaluation.relaxed import relax, worst_max_k
from fdrcore.evaluation.scoring import Evaluation, evaluate
from fdrcore.fdr.estimation import estimate_fdr
from fdrcore.fdr.result import found_threshold
from fdrcore.findings.arrows.directions import USUAL_LEVEL, find_arrows
from fdrcore.networks.catalogue import load_network
from fdrcore.networks.network import Network
from fdrcore.runtime.progress import Progress
from fdrcore.search.learning import run_search
from fdrcore.studies.design import Replicate, Study, with_missing
from fdrcore.studies.runs import Run, record


def run_replicate(
    study: Study, replicate: Replicate, network: Network | None = None, progress: Progress | None = None
) -> list[Run]:
    """The random stream follows from the seed and the replicate alone, so it is the same wherever this runs."""
    network = network or with_missing(load_network(replicate.network), study.missing)
    progress = progress or Progress()
    rng = np.random.default_rng([study.seed, crc32(replicate.network.encode()), replicate.n, replicate.number])
    resampling_seed = int(rng.integers(1 << 32))
    data = network.dataset(replicate.n, rng)
    runs = []
    for label, settings in study.searches.items():
        try:
            skeleton = run_search(data, settings, threads=1, progress=progress)
            results = [
                estimate_fdr(
                    skeleton, name, resamples=study.resamples, seed=resampling_seed, threads=1, progress=progress
                )
                for name in study.estimators_of(settings)
            ]
        except InputError as error:
            raise InputError(f"{label} on {replicate.network} at n = {replicate.n}: {error}") from error
        evaluations = [evaluate(result, network) for result in results]
        errors = (
            classify_errors(evaluations[0], progress).counts(t=found_threshold(settings)) if study.error_types else {}
        )
        for evaluation in evaluations:
            arrows = _arrow_scores(evaluation, progress) if study.arrows else {}
            runs.append(record(evaluation, label, evaluation.result.estimator, {**errors, **arrows}))
        if study.relaxed and (max_k := worst_max_k(data, settings)) is not None:
            runs += [
                record(relax(each), label, f"{each.result.estimator}-relaxed", {"worst_max_k": max_k})
                for each in evaluations
            ]
    return runs


def _arrow_scores(evaluation: Evaluation, progress: Progress) -> dict[str, float]:
    score = score_arrows(find_arrows(evaluation.result, 1, progress), evaluation, USUAL_LEVEL)
    return {"arrow_fdr_at_0.05": score.realised_fdr, "arrow_power_at_0.05": score.power}
