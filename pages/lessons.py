"""What does all this mean?"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from fdrcore.evaluation.error_types import ERROR_TYPES
from fdrcore.networks.catalogue import load_network
from fdrcore.runtime.progress import Progress
from fdrcore.search.explain.tracing import Trial
from fdrcore.views.analysis import DEFAULT_Q
from fdrcore.views.lessons import arrows, conditioning, mistakes, series, stories
from fdrcore.views.live.scales import slider_state
from fdrcore.views.live.scenes import Scene
from fdrcore.views.text.wording import from_log
from pages.parts import fields, plots
from pages.parts.live import Gestures, View, build_view, converse, show_view
from pages.parts.state.session import session
from pages.parts.text import caption, heading
from pages.parts.waiting import compute

Choice = TypeVar("Choice")

LABEL = "Running the lesson"
SHARES = (1.0, 0.75, 0.5, 0.25, 0.1, 0.05)
ASIA_ROWS = 5000

memory = session().memory


def brief(idea: str, move: str, notice: str) -> None:
    st.markdown(f"{idea}  \n**Move** {move}  \n**Notice** that {notice}")


def say_verdict(trial: Trial) -> None:
    verdict = "Dependent" if trial.log_p < conditioning.LOG_ALPHA else "No dependence seen"
    st.markdown(f"**{verdict}**: r = {trial.sign * trial.strength:.2f}, p = {from_log(trial.log_p)}")


def play(slot: str, build: Callable[[Progress], Scene], *key: object, start: tuple[str, float] | None = None) -> None:
    with st.container():
        view = build_view(slot, key, build, LABEL)
    if view:
        show_view(view)
        if start:
            follow_own_slider(view, start)


@st.fragment
def follow_own_slider(view: View, start: tuple[str, float]) -> None:
    """A lesson's threshold is no part of the work."""
    key = "threshold", view.slot

    def keep(gestures: Gestures) -> None:
        memory[key] = gestures.get("threshold", memory[key])

    converse(view, {"threshold": memory.setdefault(key, slider_state(start, DEFAULT_Q))}, keep)


def pick(label: str, labels: Mapping[Choice, str], default: Choice, **options: Any) -> Choice:
    options |= {"key": label, "label_visibility": "collapsed", "persist_state": "session"}
    return st.pills(label, list(labels), default=default, required=True, format_func=labels.__getitem__, **options)


def dependence() -> None:
    brief(
        "X and Y are never linked directly here. A search finds that out by holding Z fixed (*conditioning* on it).",
        "the slider, to keep only the rows with nearly the same Z.",
        "the first two slopes vanish, and in the collider a slope appears from nothing.",
    )
    label = "Rows kept, nearest the middle of Z"
    share = st.select_slider(label, SHARES, format_func="{:.0%}".format, key="share", persist_state="session")
    slices = compute(("shapes", share), LABEL, lambda _: conditioning.three_shapes(share))
    for column, (title, figure, trial) in zip(st.columns(3, border=True), slices, strict=True) if slices else ():
        with column:
            st.markdown(f"**{title}**")
            plots.show(figure, title, height=250)
            say_verdict(trial)


def p_values() -> None:
    brief(
        "Four variables make six pairs, and each is a chance for luck to pass p < 0.05. In this sample one did.",
        "the threshold t, then switch to the FDR level q.",
        "q = 0.05 drops the false link, as it allows for all six tests. Of the two estimates, BY is stricter than BH.",
    )
    play("sprinkler", mistakes.sprinkler_scene, start=("t", 0.05))


def mmpc() -> None:
    brief(
        "MMPC finds one variable's neighbours. It admits the strongest candidate, then retests the rest given it.",
        "through the steps.",
        "a candidate's p-value only ever grows, and one large p-value removes it for good.",
    )
    asia = load_network("asia")
    target = pick("Neighbours of", {name: str(name) for name in asia.names}, "smoke")
    play("mmpc", lambda _: stories.mmpc_story(asia, asia.dataset(ASIA_ROWS), target), target)


def lmm() -> None:
    brief(
        "LMM adds the likeliest link first. An end conditions on a neighbour only if it is *aware* of it (a dot).",
        "through the steps.",
        "the hub stays unaware of some links. Each neighbour that it holds fixed weakens its other true links.",
    )
    play("lmm", lambda _: stories.lmm_story(conditioning.hub_sample()))
    if figure := compute(("weakening",), LABEL, lambda _: conditioning.weakening_figure()):
        st.subheader("Why more neighbours weaken a true link", anchor=False)
        caption(
            "A, B, C and D each echo the hub. Holding them fixed leaves less of the hub free to vary with Weak. "
            f"Each bar is the mean of {conditioning.HUB_SAMPLES} samples."
        )
        plots.show(figure, "weakening", height=260)


def error_types() -> None:
    brief(
        "A search can keep a false link in three ways (FP), and miss a true one in three (FN).",
        "from type to type.",
        "a p-value measures only the first kind of false link, so BH and BY cannot see the other two.",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        labels = {code: f"{ERROR_TYPES[code].label} ({code})" for code in mistakes.ERROR_PRONE}
        code = pick("Type of error", labels, "t1FP", width="stretch")
        examples = compute(("mistakes", code), LABEL, partial(mistakes.error_stories, code))
        if not examples:
            return
        number = memory.get(("example", code), 0)
        turn = partial(memory.__setitem__, ("example", code), (number + 1) % len(examples))
        label = f"Another ({number + 1} of {len(examples)})"
        st.button(label, "repeat-another", on_click=turn, disabled=len(examples) == 1)
    play("mistake", lambda _: examples[number], code, number)


def lying_estimate() -> None:
    brief(
        "Barley's variables have up to 67 levels. The set-up in Armen and Tsamardinos's report skips a test with few "
        "rows for each cell, and keeps the link. Our calibrated test performs every test.",
        "the FDR level q.",
        "at every usual level, up to q = 0.2, far more of the report's links are false than it claims: a skipped test "
        "leaves a false link with a tiny p-value. The claim catches up only near the top of the slider.",
    )
    rows = pick("Rows of Barley", {size: f"{size:,} rows" for size in (1000, 10000)}, 10000)
    play("barley", partial(mistakes.barley_scene, rows), rows, start=("q", 0.05))


def directions() -> None:
    brief(
        "Data can show that a variable is *not* a cause: holding a common effect fixed makes its causes dependent.",
        "from one true network to the next.",
        "a chain and a common cause look alike and stay lines. A collider gets arrows, and passes one on.",
    )
    name = pick("True network", {name: name for name in arrows.SHAPES}, "Chain")
    if shown := compute(("arrow-lesson", name), LABEL, lambda _: arrows.lesson(name)):
        for column, title, dot in zip(
            st.columns(2, border=True), ("The truth", "What the data show"), shown[:2], strict=True
        ):
            column.markdown(f"**{title}**")
            column.graphviz_chart(dot, height=170)
        for sentence in shown.sentences:
            caption(sentence)


def time_series() -> None:
    brief(
        "X and Y wander at random, and have nothing to do with one another. But each row resembles the last.",
        "from pair to pair, then allow for time.",
        "most pairs look linked, because 200 such rows are worth only a few. Given its own past, each tells nothing "
        "of the other.",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        allowed = st.toggle("Allow for time", key="allow-for-time", persist_state="session")
        number = memory.get("walks", 0)
        st.button("Another pair", "repeat-walks", on_click=partial(memory.__setitem__, "walks", number + 1))
    if walks := compute(("walks", number, allowed), LABEL, lambda _: series.two_walks(number, allowed)):
        for column, name, figure in zip(st.columns(2, border=True), ("series", "scatter"), walks[:2], strict=True):
            with column:
                plots.show(figure, name, height=250)
        say_verdict(walks.trial)
        caption(
            f"Of {series.PAIRS} such pairs, {walks.alarms} pass p < 0.05. Chance alone would pass {series.PAIRS // 20}."
        )


LESSONS = {
    1: ("Dependence and conditioning", dependence),
    2: ("Why p < 0.05 is not enough", p_values),
    3: ("MMPC step by step", mmpc),
    4: ("LMM step by step", lmm),
    5: ("Six ways to be wrong", error_types),
    6: ("When the estimate lies", lying_estimate),
    7: ("Which way does it point?", directions),
    8: ("When rows follow one another", time_series),
}

number = memory["lesson"] if memory.get("lesson") in LESSONS else 1
turn_to = partial(memory.__setitem__, "lesson")
st.sidebar.radio(
    "Lesson",
    LESSONS,
    number - 1,
    format_func=lambda one: f"{one}\\. {LESSONS[one][0]}",
    **fields.bound("lesson", number, turn_to),
)
title, teach = LESSONS[number]
with st.container(horizontal=True, vertical_alignment="center", key="header"):
    heading(title, f"Lesson {number} of {len(LESSONS)}")
    st.button("Previous lesson", "repeat-previous", on_click=turn_to, args=(number - 1,), disabled=number == 1)
    st.button("Next lesson", "repeat-next", on_click=turn_to, args=(number + 1,), disabled=number == len(LESSONS))
teach()
