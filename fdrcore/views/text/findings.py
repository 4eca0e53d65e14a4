"""Effects, arrows, differences and the table of variables, as sentences and as tables."""

import pandas as pd

from fdrcore.data.notes import plural
from fdrcore.evaluation.arrows import ArrowScore
from fdrcore.findings.arrows import directions
from fdrcore.findings.groups import differences
from fdrcore.findings.variables import variable_table
from fdrcore.search.effects import record
from fdrcore.views.analysis import Analysis
from fdrcore.views.overlays import DIRECTIONS
from fdrcore.views.text.wording import percent, probability


def finding_sentences(analysis: Analysis) -> list[str]:
    """For the methods paragraph."""
    sentences = [record.METHODS_SENTENCE] if any(effect.kind for effect in analysis.result.skeleton.effects) else []
    if DIRECTIONS in analysis.overlays:
        sentences += [directions.METHODS_SENTENCE, arrows_sentence(analysis)]
    if analysis.differences:
        sentences += [differences.METHODS_SENTENCE.format(by=analysis.differences.by), differences_sentence(analysis)]
    return sentences


def arrows_sentence(analysis: Analysis) -> str:
    arrows = {arrow.rank: arrow for arrow in analysis.kept_arrows}.values()
    kinds = [arrow.kind(analysis.claimed_fdr) for arrow in arrows]
    counts = {
        "by prior knowledge or time": sum(arrow.known for arrow in arrows),
        "with a hidden cause ruled out": kinds.count(directions.CAUSE),
        "put down to a hidden cause alone": kinds.count(directions.HIDDEN_CAUSE),
    }
    details = ", ".join(f"{count:,} {words}" for words, count in counts.items() if count)
    return f"Arrows were found for {len(arrows):,} of {plural(analysis.kept, 'link')}{f' ({details})' * bool(details)}."


def differences_sentence(analysis: Analysis) -> str:
    found, level = analysis.differences, analysis.claimed_fdr
    assert found is not None
    count = found.count(level)
    return (
        f"At an FDR of {level:.2g}, {count or 'none'} of {plural(len(found.links), 'link')} "
        f"{'differ' if count > 1 else 'differs'} between the groups of {found.by}."
    )


def score_sentence(score: ArrowScore) -> str:
    return (
        f"Arrows: {score.kept:,}, of which {len(score.false):,} wrong ({percent(score.realised_fdr)}). "
        f"They find {score.arcs_found:,} of the {score.arcs:,} true arcs."
    )


def finding_tables(analysis: Analysis) -> dict[str, pd.DataFrame]:
    """For a workbook."""
    skeleton = analysis.result.skeleton
    tables = {"Variables": variable_table(skeleton, analysis.kept)}
    if DIRECTIONS in analysis.overlays:
        tables["Arrows"] = analysis.arrows.table(skeleton, analysis.claimed_fdr)
    if analysis.differences:
        tables["Differences"] = analysis.differences.table
    return tables


def variables_in_words(analysis: Analysis) -> pd.DataFrame:
    table = variable_table(analysis.result.skeleton, analysis.kept)
    return pd.DataFrame(
        {
            "Variable": table.variable.map(str),
            "Links": table.links,
            "Explained, %": (100 * table.explained).round().astype(int),
            "Neighbours": [", ".join(map(str, names)) for names in table.neighbours],
        }
    )


def differences_in_words(analysis: Analysis) -> pd.DataFrame:
    found = analysis.differences
    assert found is not None
    rows = [
        (
            f"{found.names[link.x]}{f' (t−{link.lag})' * bool(link.lag)} – {found.names[link.y]}"
            + f", {link.level} groups" * bool(link.level),
            "yes" if link.q_value <= analysis.claimed_fdr else "",
            probability(link.q_value),
            *(effect.brief for effect in link.effects),
        )
        for link in found.links
    ]
    return pd.DataFrame(rows, columns=["Link", "Differs", "q-value", *(f"{found.by}: {each}" for each in found.labels)])
