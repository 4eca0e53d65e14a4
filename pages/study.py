"""Study: does it hold over many samples?"""

from dataclasses import replace

import streamlit as st

from fdrcore.errors import InputError
from fdrcore.studies.journal import read_study
from fdrcore.studies.timing import estimate_seconds
from pages.parts.state.session import session
from pages.parts.study.design import choose_design
from pages.parts.study.results import choose_chart, draw_chart, draw_published, draw_tables
from pages.parts.study.runs import REDRAW, bench, design_key, duration_text
from pages.parts.text import caption, heading, notice
from pages.parts.waiting import compute, outcome


def open_file() -> None:
    if file := st.session_state["study-file"]:
        try:
            bench().open(read_study(file), file.name)
        except InputError as error:
            st.session_state["study-refusal"] = str(error)


@st.fragment(run_every=REDRAW)
def draw_growing_curves() -> None:
    if running and (result := bench().result) and result.conditions == running.conditions:
        draw_chart(result, chart, size, tuple(running.sources))


heading("Study", "Does it hold over many samples?")
study = None
with st.sidebar:
    try:
        study = choose_design()
    except InputError as error:
        st.session_state["study-refusal"] = str(error)
    st.file_uploader("Open a study file", key="study-file", on_change=open_file, help="As `fdrcore study` writes it.")
if refusal := st.session_state.pop("study-refusal", None):
    notice(refusal, "error")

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

if job and not job.cancelled:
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
