"""What a page shows while a job runs, and after it fails or is cancelled."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from fdrcore.errors import InputError
from fdrcore.runtime.progress import Progress
from pages.parts.state.allowance import allowance
from pages.parts.state.compiling import COMPILING
from pages.parts.state.jobs import Job, Key, Result
from pages.parts.state.session import session
from pages.parts.text import notice

PATIENCE = 0.8  # seconds: quicker work shows no progress bar
POLL = 0.3
FIRST_RUN = "Compiling for this machine, the first time only"


def compute(
    key: Key,
    label: str,
    work: Callable[[Progress], Result],
    *,
    brief: bool = False,
    slow: bool = False,
    on_cancel: Callable[[], None] | None = None,
) -> Result | None:
    """The result of `work`, or None while the page shows its progress or why there is no result.

    Work that is always `brief` is simply waited for. `on_cancel` takes back the change that asked for it.
    """
    is_new = session().jobs.find(key) is None
    session().jobs.start(key, work, slow).finished.wait(None if brief else PATIENCE if is_new else 0)
    return outcome(key, label, on_cancel)


def outcome(key: Key, label: str, on_cancel: Callable[[], None] | None = None) -> Any:
    """Like `compute`, for a job that a button may have started."""
    job = session().jobs.find(key)
    if job is None:
        return None
    if job.cancelled:
        with st.container(horizontal=True, vertical_alignment="center"):
            limit = f"stopped, because this server gives a job {allowance().job_seconds / 60:g} minutes"
            notice(f"{label}: {limit if job.overdue else 'cancelled'}.")
            st.button("Start over", key=f"retry-{key[0]}", on_click=session().jobs.drop, args=(key,))
    elif not job.finished.is_set():
        _watch(job, str(key[0]), label, on_cancel)
        return None
    elif isinstance(job.error, InputError):
        notice(str(job.error), "error")
    elif isinstance(job.error, MemoryError):
        notice(f"{label}: this machine ran out of memory. Try fewer rows or variables.", "error")
    elif job.error:
        raise job.error
    return job.result


@st.fragment(run_every=POLL)
def _watch(job: Job[Any], kind: str, label: str, on_cancel: Callable[[], None] | None) -> None:
    def cancel() -> None:
        job.progress.cancel()
        if on_cancel:
            on_cancel()

    if job.finished.is_set() or job.cancelled:
        st.rerun()
    with st.container(horizontal=True, vertical_alignment="bottom", key=f"running-{kind}"):
        stage = f"{FIRST_RUN} ({COMPILING.ended} parts done)" if COMPILING.busy else job.progress.stage
        st.progress(job.progress.fraction, f"**{label}** · {stage}")
        st.button("Cancel", key=f"cancel-{kind}", on_click=cancel)
