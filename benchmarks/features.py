"""Times every estimator, check, finding and study through the API and the command line, as Markdown.

    python -m benchmarks.features [PART ...] [--repeats 3]

Each figure is the best of the repeats, after one run that loads the compiled code.
"""

import subprocess
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import starmap
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat

import numpy as np
import pandas as pd

import fdrcore
from benchmarks.parts import Rows, parse_parts, print_rows
from fdrcore.evaluation.faithfulness import is_independent
from fdrcore.search.learning import run_search
from fdrcore.studies.design import REPORT_RESAMPLES, with_missing

Timer = Callable[[Callable[[], object]], float]

CASES = (("child", 1000, 0.0), ("hepar2", 10_000, 0.0), ("magic-irri", 1000, 0.0), ("mixed-30-45", 2000, 0.1))
FINDING_CASES = (("child", 1000), ("andes", 10_000), ("mixed-50-75", 100_000), ("gaussian-20-25-panel", 20_000))
ANDES_SAMPLES = 5


def api(seconds: Timer) -> Rows:
    titles = (f"{name}, n = {n:,}{f', {missing:.0%} missing' * bool(missing)}" for name, n, missing in CASES)
    return _timed_calls(seconds, titles, starmap(_calls, CASES))


def _timed_calls(seconds: Timer, titles: Iterable[str], cases: Iterable[dict[str, Callable[[], object]]]) -> Rows:
    yield ["Call", *titles]
    columns = [{name: seconds(call) for name, call in calls.items()} for calls in cases]
    for name in columns[0]:
        yield [f"`{name}`", *(_text(column[name]) for column in columns)]


def _calls(name: str, n: int, missing: float) -> dict[str, Callable[[], object]]:
    network = with_missing(fdrcore.load_network(name), missing)
    data = network.dataset(n)
    skeleton = fdrcore.learn(data)
    result = fdrcore.estimate_fdr(skeleton)
    evaluation = fdrcore.evaluate(result, network)

    def classify() -> None:
        is_independent.cache_clear()
        fdrcore.classify_errors(evaluation)

    return {
        "learn": partial(fdrcore.learn, data),
        "estimate_fdr, by": lambda: fdrcore.estimate_fdr(skeleton, "by").q_values,
        "estimate_fdr, bootstrap": partial(fdrcore.estimate_fdr, skeleton, "bootstrap"),
        "estimate_fdr, permutation": partial(fdrcore.estimate_fdr, skeleton, "permutation"),
        "stability": partial(fdrcore.stability, skeleton),
        "evaluate": lambda: fdrcore.evaluate(result, network).auc,
        "relax": partial(fdrcore.relax, evaluation),
        "classify_errors": classify,
        "check_calibration": partial(fdrcore.check_calibration, result),
    }


def findings(seconds: Timer) -> Rows:
    titles = (f"{name}, n = {n:,}" for name, n in FINDING_CASES)
    return _timed_calls(seconds, titles, starmap(_finding_calls, FINDING_CASES))


def _finding_calls(name: str, n: int) -> dict[str, Callable[[], object]]:
    table = _in_two_arms(name, n)
    data = fdrcore.prepare(table)
    result = fdrcore.estimate_fdr(fdrcore.learn(data))
    return {
        "prepare": partial(fdrcore.prepare, table),
        "learn": partial(fdrcore.learn, data),
        "links, with effects": lambda: _without_effects(result.skeleton).links,
        "picture": partial(fdrcore.picture, result, *result.links.loc[0, ["x", "y"]]),
        "variables": partial(fdrcore.variables, result),
        "directions": partial(fdrcore.directions, result),
        "differences": partial(fdrcore.differences, result, by="arm"),
    }


def _in_two_arms(name: str, n: int) -> pd.DataFrame:
    return fdrcore.load_network(name).sample(n).assign(arm=np.random.default_rng(1).choice(["a", "b"], n))


def _without_effects(skeleton: fdrcore.Skeleton) -> fdrcore.Skeleton:
    """A copy that has yet to work them out."""
    return replace(skeleton, parts=tuple(part._replace(skeleton=replace(part.skeleton)) for part in skeleton.parts))


def commands(seconds: Timer) -> Rows:
    yield ["Command", "Seconds"]
    with TemporaryDirectory() as folder:
        fdrcore.load_network("alarm").sample(1000).to_csv(Path(folder, "alarm.csv"), index=False)
        fdrcore.load_network("ecoli70").sample(1000).to_csv(Path(folder, "ecoli70.csv"), index=False)
        _in_two_arms("alarm", 1000).to_csv(Path(folder, "arms.csv"), index=False)

        def run(line: str) -> None:
            Path(folder, "study.jsonl").unlink(missing_ok=True)
            command = [sys.executable, "-m", "fdrcore", *line.format(f"{folder}/").split()]
            subprocess.run(command, check=True, capture_output=True)

        for line in (
            "--help",
            "sample alarm",
            "sample andes -n 100000",
            "learn {0}alarm.csv",
            "learn {0}ecoli70.csv",
            "learn {0}alarm.csv --estimator bootstrap",
            "learn {0}alarm.csv --estimator permutation",
            "learn {0}alarm.csv --stability",
            "learn {0}alarm.csv --truth alarm --errors {0}errors.csv",
            "variables {0}alarm.csv",
            "directions {0}alarm.csv",
            "differences {0}arms.csv --by arm",
            "check {0}alarm.csv",
            "study --networks alarm --output {0}study.jsonl",
        ):
            yield [f"`fdrcore {line.format('')}`", _text(seconds(partial(run, line)))]


def andes(seconds: Timer) -> Rows:
    """Under the report's set-up one hub is most of the work, and its size varies from sample to sample."""
    yield ["Set-up", "Estimator", "Median", "Least", "Most"]
    samples = [fdrcore.load_network("andes").dataset(10_000, seed) for seed in range(ANDES_SAMPLES)]
    for title, settings in (("default", fdrcore.Settings()), ("the report's", fdrcore.report_settings())):
        skeletons = [run_search(data, settings) for data in samples]
        for estimator in ("bootstrap", "permutation"):
            estimate = partial(fdrcore.estimate_fdr, estimator=estimator, resamples=REPORT_RESAMPLES)
            times = [seconds(partial(estimate, skeleton)) for skeleton in skeletons]
            yield [title, estimator, *(_text(summarise(times)) for summarise in (median, min, max))]


def experiment(seconds: Timer) -> Rows:
    yield ["Study", "Seconds"]
    study = fdrcore.Study(replicates=100)
    report = replace(study, methods={"mmpc": fdrcore.report_settings()}, estimators=["by"])
    for title, design in (("default settings", study), ("the report's set-up", report)):
        yield [f"2,700 samples, {title}", _text(seconds(lambda design=design: fdrcore.run_study(design).summary))]


def _text(seconds: float) -> str:
    return f"{float(f'{seconds:.2g}'):g}" if seconds >= 0.001 else "< 0.001"


PARTS = {part.__name__: part for part in (api, findings, commands, andes, experiment)}


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=3)
    options = parse_parts(parser, PARTS)
    kinds = ["categorical-8-8", "gaussian-8-8", "mixed-8-8"]
    fdrcore.run_study(fdrcore.Study(networks=kinds, sizes=[200], replicates=1, estimators=["bootstrap", "permutation"]))
    for name in options.parts:
        print_rows(PARTS[name](lambda call: min(repeat(call, "gc.enable()", repeat=options.repeats, number=1))))


if __name__ == "__main__":
    main()
