"""One HTML file that shows an analysis with a working slider, offline. It holds results, and no rows of data."""

from collections.abc import Iterable
from html import escape
from string import Template

from fdrcore.data.notes import plural, summarise
from fdrcore.errors import InputError
from fdrcore.paths import ASSETS
from fdrcore.views.analysis import Analysis
from fdrcore.views.export.figure import MAX_VARIABLES
from fdrcore.views.live.answers import Answer, link_answers, pair_answer, threshold_cue
from fdrcore.views.live.bundle import live_html
from fdrcore.views.live.lines import analysis_edges
from fdrcore.views.live.scales import slider_state
from fdrcore.views.live.scenes import explore_scene
from fdrcore.views.text.checks import check_sentences
from fdrcore.views.text.paragraph import methods_paragraph, references
from fdrcore.views.text.reproduction import python_lines
from fdrcore.views.text.settings_table import settings_table

MOST_OTHER_ANSWERS = 100


def offline_page(analysis: Analysis) -> bytes:
    data = analysis.result.skeleton.data
    if len(data.names) > MAX_VARIABLES:
        raise InputError(f"A report can hold {MAX_VARIABLES:,} variables. Use fewer, or export the links instead.")
    scene = explore_scene(analysis) | {"answers": _answers(analysis)}
    state = {"threshold": slider_state(analysis.threshold, analysis.q), "hidden": sorted(analysis.hidden)}
    page = Template((ASSETS / "report.html").read_text(encoding="utf-8"))
    settings = (f"<tr><th>{escape(name)}</th><td>{escape(value)}</td></tr>" for name, value in settings_table(analysis))
    return page.substitute(
        title=escape(f"Links in {analysis.recipe.name}" if analysis.recipe else "Links"),
        subtitle=f"{plural(len(data.names), 'variable')}, {plural(data.n_rows, 'row')}",
        view=live_html(scene, state | threshold_cue(analysis)),
        checks=_items(check_sentences(analysis)),
        methods=escape(methods_paragraph(analysis)),
        references=_items(references(analysis)),
        settings="".join(settings),
        notes=_items(summarise(data.notes) or ["Every column was used as it stands."]),
        python=escape(python_lines(analysis)),
    ).encode(errors="replace")


def _answers(analysis: Analysis) -> dict[str, Answer]:
    """For each ranked link, and as many of the other lines as are quick to explain. A key is a pair, lowest first."""
    pairs = [edge.pair for edge in analysis_edges(analysis)]
    answers = link_answers(analysis)
    answers += [pair_answer(analysis, pair) for pair in pairs[len(answers) :][:MOST_OTHER_ANSWERS]]
    return {f"{min(pair)},{max(pair)}": answer for pair, answer in reversed(list(zip(pairs, answers, strict=False)))}


def _items(texts: Iterable[str]) -> str:
    return "".join(f"<li>{escape(text)}</li>" for text in texts)
