"""Real mistakes to look at, found by drawing samples until one turns up."""

from collections.abc import Hashable, Iterator

from fdrcore.errors import InputError
from fdrcore.evaluation.error_types import ERROR_TYPES, Cause, classify_errors
from fdrcore.evaluation.scoring import Evaluation, evaluate
from fdrcore.evaluation.truth import ordered
from fdrcore.fdr.estimation import estimate_fdr
from fdrcore.networks.catalogue import CATALOGUE, load_network
from fdrcore.runtime.progress import Progress
from fdrcore.search.explain.explanation import explain, listed
from fdrcore.search.learning import run_search
from fdrcore.search.settings import Settings
from fdrcore.studies.design import report_settings
from fdrcore.views.analysis import Analysis
from fdrcore.views.charts.curves import Series
from fdrcore.views.lessons.stories import Frame, story
from fdrcore.views.live.graph import LOOKS
from fdrcore.views.live.scenes import Scene, compare_scene, explore_scene
from fdrcore.views.text.wording import from_log

MOST_SAMPLES = 300
USUAL_SAMPLES = 40  # after these, a type that has one example looks for no more
MOST_EXAMPLES = 5
SPRINKLER_ROWS = 100

# Where the report's set-up often makes each kind of mistake: a network, and the rows of its samples.
ERROR_PRONE = {
    "t1FP": ("asia", 500),
    "ddFP": ("child", 100),
    "fnFP": ("child", 100),
    "ddFN": ("child", 60),
    "ufFN": ("asia", 5000),
    "t2FN": ("asia", 300),
}


def _runs(name: str, rows: int, settings: Settings, estimator: str, progress: Progress) -> Iterator[Evaluation]:
    network = load_network(name)
    for seed in range(MOST_SAMPLES):
        progress.check()
        skeleton = run_search(network.dataset(rows, seed), settings, progress=progress.child())
        yield evaluate(estimate_fdr(skeleton, estimator), network)
    raise InputError(f"No further example turned up in {MOST_SAMPLES} samples.")


def sprinkler_scene(progress: Progress) -> Scene:
    """The first sample in which p < 0.05 lets in a false link that an FDR of 0.05 keeps out."""
    runs = _runs("sprinkler", SPRINKLER_ROWS, report_settings(), "bh", progress)
    run = next(run for run in runs if run.at(t=0.05).false and not run.at(q=0.05).false and run.at(q=0.05).true > 1)
    scene = explore_scene(
        Analysis(run.result, truth=run.truth.source, checks={"by": estimate_fdr(run.result.skeleton, "by")})
    )
    return scene | {"layout": "lesson", "charts": []}


def error_stories(code: str, progress: Progress) -> list[Scene]:
    """A few examples, each of another pair."""
    name, rows = ERROR_PRONE[code]
    examples: dict[frozenset[Hashable], Scene] = {}
    for number, run in enumerate(_runs(name, rows, report_settings(), "by", progress)):
        for cause in _plain_cases(run, code, progress):
            if (pair := frozenset(run.truth.names[end] for end in cause.pair)) not in examples:
                examples[pair] = _error_story(run, cause, f"{CATALOGUE[name].title}, {rows:,} rows")
                break
        if len(examples) == MOST_EXAMPLES or (examples and number >= USUAL_SAMPLES):
            break
    return list(examples.values())


def _error_story(run: Evaluation, cause: Cause, sample: str) -> Scene:
    truth, skeleton = run.truth, run.result.skeleton
    kept = {ordered(x, y) for x, y in skeleton.pairs.tolist()}
    looks = dict.fromkeys(truth.links, "missed") | dict.fromkeys(kept & truth.links, "true")
    looks.setdefault(cause.pair, "false")
    facts = [
        ("Sample", sample),
        ("In truth", "linked" if cause.pair in truth.links else "not linked"),
        ("Other false links, not drawn", str(len(kept - looks.keys()))),
    ]
    if cause.trial:
        given = listed(skeleton.data, cause.trial.given) if cause.trial.given else "nothing"
        facts.append(("Test to blame", f"given {given}"))
        facts.append(("Its p-value", from_log(cause.trial.log_p) if cause.trial.performed else "skipped"))
    x, y = (truth.names[end] for end in cause.pair)
    sentence = explain(skeleton, x, y).sentence
    if _saw_no_variation(cause):
        sentence = f"Once {given} are known, {x} or {y} can take only one value, and so tells nothing of the other."
    sentence += f" {ERROR_TYPES[cause.type].help}"
    frame = Frame(f"{x} – {y}", sentence, looks, cause.pair, facts)
    return story(truth.names, sorted(truth.links), {look: LOOKS[look] for look in ("true", "false", "missed")}, [frame])


def _plain_cases(run: Evaluation, code: str, progress: Progress) -> Iterator[Cause]:
    """The errors of this type among all that the search keeps, or all that it drops.

    A test that had too few rows for any degree of freedom counts as performed, but reads like one that was skipped.
    """
    types = classify_errors(run, progress.child())
    for cause in types.ranked if code.endswith("FP") else types.never_found:
        if cause and cause.type == code and (code == "ufFN" or not _saw_no_variation(cause)):
            yield cause


def _saw_no_variation(cause: Cause) -> bool:
    return bool(cause.trial and cause.trial.performed and cause.trial.df == 0)


def barley_scene(rows: int, progress: Progress) -> Scene:
    set_ups = {"Calibrated test": (Settings(), "bh"), "The report's set-up": (report_settings(), "by")}
    runs = {name: next(_runs("barley", rows, *set_up, progress)) for name, set_up in set_ups.items()}
    scene = compare_scene([Series(name, run.result, run, style) for style, (name, run) in enumerate(runs.items())])
    return scene | {"charts": scene["charts"][:2]}
