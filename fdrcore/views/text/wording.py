"""Numbers and results in plain words."""

import math
from collections.abc import Hashable

from fdrcore.data.notes import plural
from fdrcore.evaluation.scoring import Evaluation
from fdrcore.fdr.result import FdrResult
from fdrcore.networks.network import Network
from fdrcore.search.explain.explanation import p_text
from fdrcore.search.settings import Settings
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
    return method if settings.test == "auto" else f"{method}, {TESTS[settings.test].label}"


def headline(kept: int, assumed: int, fdr: float, target: Hashable | None = None) -> str:
    """What a threshold keeps. Assumed links were not tested, so none of them is expected to be false."""
    links = plural(kept, "link") if kept else "No links"
    links += ("" if target is None else f" of {target}") + (f" ({assumed:,} assumed)" if assumed else "")
    if kept == assumed:
        return links
    false = fdr * (kept - assumed)
    return f"{links}, {'fewer than 1' if false < 0.95 else f'about {false:,.0f}'} expected to be false"


def claim(result: FdrResult, kept: int, fdr: float) -> tuple[str, str]:
    """The headline, and the rate behind it."""
    assumed = int(result.skeleton.exempt.sum())
    return headline(
        kept, assumed, fdr, result.skeleton.settings.target
    ), f"Estimated FDR {percent(fdr)}." if kept > assumed else ""


def positive_fdr(result: FdrResult, level: dict[str, float]) -> str:
    """The estimated pFDR at t, or at the last link that q keeps."""
    kept = result.count(**level)
    if kept == result.skeleton.exempt.sum():
        return ""
    t = level.get("t", math.exp(result.skeleton.log_scale[kept - 1]))
    return f"Estimated pFDR {percent(result.positive_estimate_at(t))}."


def outcome(evaluation: Evaluation, kept: int) -> str:
    true, false = evaluation.true_counts[kept], evaluation.false_counts[kept]
    share = f" ({percent(evaluation.fdr_of(kept))})" if false else ""
    # Only a network that the sample was drawn from is sure to be the truth.
    judge = "In fact" if isinstance(evaluation.truth.source, Network) else "By the reference graph,"
    return f"{judge} {false:,} false{share}, {evaluation.positives - true:,} missed."
