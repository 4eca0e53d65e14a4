"""Numbers and results in plain words."""

import math
from collections import Counter
from collections.abc import Hashable, Sequence
from itertools import pairwise
from os.path import commonprefix

from fdrcore.data.notes import plural
from fdrcore.evaluation.scoring import Evaluation
from fdrcore.fdr.result import FdrResult
from fdrcore.networks.network import Network
from fdrcore.search.explain.explanation import p_text
from fdrcore.search.settings import Settings
from fdrcore.views.analysis import Analysis
from fdrcore.vocabulary import METHODS, TESTS


def percent(share: float) -> str:
    if 0 < share < 0.001:
        return "under 0.1%"
    return f"{share:.1%}" if 0 < share < 0.0995 else f"{share:.0%}"


def duration(seconds: float) -> str:
    return f"{max(1000 * seconds, 1):.0f} ms" if seconds < 0.9995 else f"{seconds:,.1f} s"


def from_log(log_value: float) -> str:
    return p_text(log_value) if log_value > -math.inf else "0"


def probability(value: float) -> str:
    return p_text(math.log(value)) if value > 0 else "0"


def search_name(settings: Settings) -> str:
    method = METHODS[settings.method].label
    return method if not TESTS[settings.test].published else f"{method}, {TESTS[settings.test].label}"


def headline(kept: int, assumed: int, fdr: float, target: Hashable | None = None) -> str:
    """What a threshold keeps. Assumed links were not tested, so none of them is expected to be false."""
    links = plural(kept, "link") if kept else "No links"
    links += ("" if target is None else f" of {target}") + (f" ({assumed:,} assumed)" if assumed else "")
    if kept == assumed:
        return links
    false = fdr * (kept - assumed)
    return f"{links}, {'fewer than 1' if false < 0.95 else f'about {false:,.0f}'} expected to be false"


def claim(result: FdrResult, kept: int, fdr: float) -> tuple[str, str]:
    """The headline, and the rate behind it. Definitions are no findings, and are not counted."""
    skeleton = result.skeleton
    assumed, counted = int(skeleton.assumed.sum()), max(kept - int(skeleton.derived.sum()), 0)
    rate = f"Estimated FDR {percent(fdr)}." if counted > assumed else ""
    return headline(counted, assumed, fdr, skeleton.settings.target), rate


def positive_fdr(analysis: Analysis) -> str:
    """The estimated pFDR at t, or at the last link that q keeps. It is never below the FDR beside it."""
    result = analysis.result
    if not analysis.tested.any():
        return ""
    t = analysis.level.get("t", math.exp(result.skeleton.log_scale[analysis.kept - 1]))
    return f"Estimated pFDR {percent(max(result.positive_estimate_at(t), analysis.fdr))}."


def distinct_labels(names: Sequence[Hashable], width: int = 40) -> dict[Hashable, str]:
    """For a box that cuts long names short: a long opening that a name shares with another is left out instead."""
    texts = sorted(map(str, names))
    shared = dict.fromkeys(texts, 0)
    for one, other in pairwise(texts):
        length = len(commonprefix([one, other]))  # noqa: RUF071 - these are no paths
        shared[one], shared[other] = max(shared[one], length), length

    def label(text: str) -> str:
        opening, cut = width // 4, text.rfind(" ", 0, shared[text]) + 1
        cut = cut if cut > shared[text] - opening else shared[text] - opening
        return text if len(text) <= width or shared[text] < width // 2 else f"{text[:opening]}…{text[cut:]}"

    labels = {name: label(str(name)) for name in names}
    repeats = Counter(labels.values())
    return {name: text if repeats[text] == 1 else str(name) for name, text in labels.items()}


def outcome(evaluation: Evaluation, kept: int) -> str:
    true, false = evaluation.true_counts[kept], evaluation.false_counts[kept]
    share = f" ({percent(evaluation.fdr_of(kept))})" if false else ""
    # Only a network that the sample was drawn from is sure to be the truth.
    judge = "In fact" if isinstance(evaluation.truth.source, Network) else "By the reference graph,"
    return f"{judge} {false:,} false{share}, {evaluation.positives - true:,} missed."
