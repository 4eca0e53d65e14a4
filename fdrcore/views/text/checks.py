"""What the finished checks of an analysis found, in a sentence each."""

from fdrcore.views.analysis import Analysis
from fdrcore.views.charts.calibration_charts import verdict

STABLE = 0.5


def stability_sentence(analysis: Analysis) -> str:
    assert analysis.stability is not None
    stable = analysis.stability[: analysis.kept][analysis.tested] >= STABLE
    share = f"{stable.sum():,} of the {len(stable):,}"
    return f"{share} kept links come back in at least half of the random parts of the rows."


def check_sentences(analysis: Analysis) -> list[str]:
    sentences = [] if analysis.stability is None else [f"Stability: {stability_sentence(analysis)}"]
    if calibration := analysis.checks.get("calibration"):
        sentences.append(f"On samples from a network fitted to these data: {verdict(calibration)}")
    return sentences
