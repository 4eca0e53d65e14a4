"""One HTML file that shows an analysis with a working slider, offline. It shows rows of data only if asked to."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape
from itertools import combinations
from math import comb
from string import Template

import pandas as pd

from fdrcore.data.notes import plural, summarise
from fdrcore.errors import InputError
from fdrcore.evaluation.truth import ordered
from fdrcore.paths import ASSETS
from fdrcore.views.analysis import Analysis
from fdrcore.views.export.figure import MAX_VARIABLES
from fdrcore.views.export.groups_figure import groups_figure
from fdrcore.views.live.answers import Answer, link_answers, pair_answer, pair_pictures, threshold_cue
from fdrcore.views.live.bundle import live_html
from fdrcore.views.live.lines import analysis_edges
from fdrcore.views.live.scales import slider_state
from fdrcore.views.live.scenes import explore_scene
from fdrcore.views.text.checks import check_sentences
from fdrcore.views.text.findings import differences_in_words, differences_sentence, variables_in_words
from fdrcore.views.text.paragraph import methods_paragraph, references
from fdrcore.views.text.reproduction import python_lines
from fdrcore.views.text.settings_table import settings_table

MOST_OTHER_ANSWERS = 100
MOST_PICTURES = 150
MOST_TABLE_ROWS = 500


def offline_page(analysis: Analysis, pictures: bool = False) -> bytes:
    data = analysis.result.skeleton.data
    if len(data.names) > MAX_VARIABLES:
        raise InputError(
            f"An offline page can hold {MAX_VARIABLES:,} variables. Use fewer, or export the links instead."
        )
    scene = explore_scene(analysis) | {"answers": _answers(analysis, pictures)}
    state = {"threshold": slider_state(analysis.threshold, analysis.q), "hidden": sorted(analysis.hidden)}
    page = Template((ASSETS / "offline_page.html").read_text(encoding="utf-8"))
    settings = (f"<tr><th>{escape(name)}</th><td>{escape(value)}</td></tr>" for name, value in settings_table(analysis))
    return page.substitute(
        title=escape(f"Links in {analysis.recipe.name}" if analysis.recipe else "Links"),
        subtitle=f"{plural(len(data.names), 'variable')}, {plural(data.n_rows, 'row')}",
        view=live_html(scene, state | threshold_cue(analysis)),
        findings=_findings(analysis),
        checks=_items(check_sentences(analysis)),
        methods=escape(methods_paragraph(analysis)),
        references=_items(references(analysis)),
        settings="".join(settings),
        notes=_items(summarise(data.notes) or ["Every column was used as it stands."]),
        python=escape(python_lines(analysis)),
    ).encode(errors="replace")


def page_with_pictures(analysis: Analysis) -> bytes:
    return offline_page(analysis, pictures=True)


def _answers(analysis: Analysis, pictures: bool) -> dict[str, Answer]:
    """For each ranked link, and as many other pairs as are quick to explain. A key is a drawn pair, lowest first."""
    pairs = [edge.pair for edge in analysis_edges(analysis)]
    if comb(len(analysis.names), 2) <= MOST_OTHER_ANSWERS:
        drawn = {ordered(*pair) for pair in pairs}
        pairs += [pair for pair in combinations(range(len(analysis.names)), 2) if pair not in drawn]
    answers = link_answers(analysis)
    pictured = analysis.result.skeleton.pairs[: min(analysis.kept, MOST_PICTURES) if pictures else 0]
    for answer, (x, y) in zip(answers, pictured.tolist(), strict=False):
        answer["pictures"] = pair_pictures(analysis, (x, y))
    answers += [pair_answer(analysis, pair) for pair in pairs[len(answers) :][:MOST_OTHER_ANSWERS]]
    return {f"{min(pair)},{max(pair)}": answer for pair, answer in reversed(list(zip(pairs, answers, strict=False)))}


def _findings(analysis: Analysis) -> str:
    """At the threshold of the export."""
    sections = []
    if analysis.differences:
        figure = b64encode(groups_figure(analysis)[0].encode()).decode()
        sections.append(
            f"<h2>Differences between groups</h2><p>{escape(differences_sentence(analysis))}</p>"
            f'<img style="max-width: 100%" alt="The links in each group" src="data:image/svg+xml;base64,{figure}">'
            + _table(differences_in_words(analysis))
        )
    return "".join(
        [*sections, "<details><summary>Variables</summary>", _table(variables_in_words(analysis)), "</details>"]
    )


def _table(table: pd.DataFrame) -> str:
    head = "".join(f"<th>{escape(str(name))}</th>" for name in table.columns)
    rows = table.head(MOST_TABLE_ROWS).itertuples(index=False)
    body = "".join("<tr>" + "".join(f"<td>{escape(str(cell))}</td>" for cell in row) + "</tr>" for row in rows)
    return f'<div style="overflow-x: auto"><table><tr>{head}</tr>{body}</table></div>'


def _items(texts: Iterable[str]) -> str:
    return "".join(f"<li>{escape(text)}</li>" for text in texts)
