"""Study: does it hold over many samples?"""

from dataclasses import replace

import streamlit as st

from fdrcore.errors import InputError
from fdrcore.studies.duration import estimate_seconds
from pages.parts.header import header, undo_buttons
from pages.parts.state.loading import file_field
from pages.parts.state.session import session
from pages.parts.study.design import DesignForm
from pages.parts.study.results import choose_chart, draw_chart, draw_published, draw_tables
from pages.parts.study.runs import REDRAW, bench, design_key, duration_text
from pages.parts.text import caption, heading, notice
from pages.parts.waiting import compute, outcome


@st.fragment(run_every=REDRAW)
def draw_growing_curves() -> None:
    if running and (result := bench().result) and result.conditions == running.conditions:
        draw_chart(result, chart, size, tuple(running.sources))


with header():
    heading("Study", "Does it hold over many samples?")
    undo_buttons(bench().history, bench().undo, bench().redo)
with st.sidebar:
    DesignForm(lambda: bench().design, bench().redesign).show()
    file_field("Open a study file", bench().open, help="As `fdrcore study` writes it.")
study = None
with st.container():
    try:
        study = bench().design.study()
    except InputError as error:
        notice(str(error), "error")

job = session().jobs.find(bench().job)
if job and job.cancelled:
    job.finished.wait(5)  # for its last replicates
running = bench().study if job and not job.finished.is_set() and not job.cancelled else None
total, finished = (study.replicate_count, bench().finished_of(study)) if study else (0, 0)

with st.container(horizontal=True, vertical_alignment="center"):
    action = "Continue" if 0 < finished < total and not running else "Run the study"
    disabled = bool(running) or finished == total
    st.button(
        action, type="primary", icon=":material/play_arrow:", disabled=disabled, on_click=bench().start, args=(study,)
    )
    status = st.container()
    chart, size = choose_chart(bench().result, running)

if job and (job.overdue or not job.cancelled):
    outcome(bench().job, "Study")
result = bench().shown_for(study)
if running:
    draw_growing_curves()
elif result and result.runs:
    if bench().origin:
        notice(f"Showing the {len(result.runs):,} samples in {bench().origin}.")
    elif finished != len(result.runs):
        notice("These results are from the last study. Run this one to replace them.", "warning")
    draw_chart(result, chart, size)
    draw_tables(result)
    draw_published(result)
else:
    notice(
        "A study draws many samples from networks whose links are known, searches each one, and counts the false "
        "and the missed links. Choose a design on the left, or run this one."
    )

with status:
    if running:
        caption(f"{running.replicate_count:,} samples. The curves fill in as they finish.")
    elif study and finished == total:
        caption(f"All {total:,} samples are done.")
    elif study:
        trial = replace(study, replicates=1)
        seconds = compute(
            ("study-time", *design_key(study)), "Estimating the time", lambda job: estimate_seconds(trial, job)
        )
        if seconds is not None:
            left = f"{total - finished:,} of {total:,} samples to go" if finished else f"{total:,} samples"
            caption(f"{left}: {duration_text(seconds * study.replicates * (1 - finished / total))}.")
