"""How long a study will take, from a short trial of it."""

from dataclasses import replace
from time import perf_counter

from fdrcore.runtime.progress import Progress
from fdrcore.runtime.threads import core_count
from fdrcore.studies.design import Replicate, Study
from fdrcore.studies.replicate import run_replicate

TRIAL_SECONDS = 1.5
TRIAL_ROWS = 10_000
WARM_UP_ROWS = 100
EXTRA_CORE = 0.6  # what each further core adds: part of a replicate is Python, which runs on one at a time


def estimate_seconds(study: Study, progress: Progress | None = None) -> float:
    """Times one replicate of each case, smallest first, for about a second. The rest are scaled from those."""
    progress = progress or Progress()
    cases = replace(study, replicates=1).plan()

    def work(case: Replicate) -> float:
        """Roughly in proportion to the time on the catalogue's networks."""
        return len(study.sources[case.network].names) ** 1.3 * (case.n + 2000)

    def seconds(design: Study, case: Replicate) -> float:
        started = perf_counter()
        run_replicate(design, case, study.sources[case.network], progress.child())
        return perf_counter() - started

    progress.begin("Timing a few samples", len(cases))
    warm: set[frozenset[str]] = set()
    spent = done = 0.0
    for case in sorted(cases, key=work):
        if spent > TRIAL_SECONDS:
            break
        kinds = frozenset(study.sources[case.network].kinds)
        if kinds not in warm:  # the first run on each kind of data loads or compiles its kernels
            seconds(replace(study, resamples=1), case._replace(n=min(case.n, WARM_UP_ROWS)))
            warm.add(kinds)
        trial = case._replace(n=min(case.n, TRIAL_ROWS))
        spent, done = spent + seconds(study, trial), done + work(trial)
        progress.advance()
    return spent / done * sum(map(work, cases)) * study.replicates / (1 + EXTRA_CORE * (core_count() - 1))
