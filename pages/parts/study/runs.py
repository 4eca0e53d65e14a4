"""The study that one tab is running or showing."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from io import BytesIO
from time import monotonic

from fdrcore.data.notes import plural
from fdrcore.errors import InputError
from fdrcore.runtime.progress import Progress
from fdrcore.studies.design import Study
from fdrcore.studies.journal import read_study
from fdrcore.studies.running import run_study
from fdrcore.studies.summary import StudyResult
from pages.parts.state.history import History
from pages.parts.state.jobs import Key
from pages.parts.state.session import session
from pages.parts.study.design import Design

REDRAW = 2.0  # seconds at least between redraws of the curves
REDRAW_PER_REPLICATE = 0.003  # summing up takes longer as replicates pile up, and must not starve the study
NO_RUN = ("study",)


@dataclass(frozen=True, eq=False)
class StudyWork:
    """A design, and the results on show, which may be those of an earlier design."""

    design: Design = field(default_factory=Design)
    result: StudyResult | None = None
    origin: str = ""  # the name of the file that was opened
    run: Key = NO_RUN  # the job that adds to the result


@dataclass
class Bench:
    """A result outlives a cancelled run, a new run reuses what it can of it, and Undo brings it back."""

    history: History[StudyWork] = field(default_factory=lambda: History(StudyWork()))
    study: Study | None = None  # of the latest run; the sidebar may have changed since

    @property
    def job(self) -> Key:
        return self.history.now.run

    @property
    def result(self) -> StudyResult | None:
        return self.history.now.result

    @property
    def origin(self) -> str:
        return self.history.now.origin

    @property
    def design(self) -> Design:
        return self.history.now.design

    def redesign(self, design: Design) -> None:
        self.history.add(replace(self.history.now, design=design))

    def turn_to(self, chart: str) -> None:
        self.history.now = replace(self.history.now, design=replace(self.design, chart=chart))

    def undo(self) -> None:
        self._move(self.history.undo)

    def redo(self) -> None:
        self._move(self.history.redo)

    def _move(self, move: Callable[[], None]) -> None:
        """A run stops once its results are no longer those on show."""
        job = self.job
        move()
        if self.job != job:
            session().jobs.drop(job)

    def start(self, study: Study) -> None:
        self.history.add(replace(self.history.now, run=("study", monotonic())))
        self.study = study
        earlier, job, drawn = self.result, self.job, 0.0
        newest: StudyResult | None = None

        def publish() -> None:
            if newest:
                self.history.revise(lambda one: replace(one, result=newest, origin="") if one.run == job else one)

        def watch(result: StudyResult) -> None:
            nonlocal newest, drawn
            newest = result
            if monotonic() - drawn > max(REDRAW, REDRAW_PER_REPLICATE * len(result.runs)):
                drawn = monotonic()
                publish()

        def work(progress: Progress) -> bool:
            nonlocal newest
            try:
                newest = run_study(study, earlier=earlier, progress=progress, watch=watch)
            finally:
                publish()
            return True

        session().jobs.start(job, work, slow=True)

    def open(self, name: str, content: bytes) -> None:
        result = read_study(BytesIO(content))
        if not result.runs:
            raise InputError(f"{name} was not opened: it holds no finished sample.")
        self._move(partial(self.history.add, replace(self.history.now, result=result, origin=name, run=NO_RUN)))
        session().message = None

    def shown_for(self, study: Study | None) -> StudyResult | None:
        """The result, less any replicates that a finished but smaller design leaves out."""
        if self.result is None or study is None or self.origin:
            return self.result
        shared = self.result.shared_with(study)
        is_part = study.replicate_count == len(shared) < len(self.result.runs)
        return StudyResult(self.result.conditions, shared) if is_part else self.result

    def finished_of(self, study: Study) -> int:
        """How many of a study's replicates are in hand."""
        return len(self.result.shared_with(study)) if self.result else 0


def bench() -> Bench:
    return session().memory.setdefault("study", Bench())


def design_key(study: Study) -> Key:
    return repr(study.conditions), tuple(study.sources), tuple(study.sizes)


def duration_text(seconds: float) -> str:
    unit, length = ("second", 1) if seconds < 90 else ("minute", 60) if seconds < 90 * 60 else ("hour", 3600)
    return f"about {plural(max(round(float(f'{seconds / length:.2g}')), 1), unit)}"
