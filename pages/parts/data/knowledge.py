"""Entering what is already known: tiers, and forbidden and required links."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from fdrcore.data.io.knowledge_files import read_knowledge, write_knowledge
from fdrcore.data.knowledge import Arc, Knowledge
from fdrcore.errors import InputError
from fdrcore.networks.recipe import Recipe
from pages.parts import fields
from pages.parts.data.changes import graph_file, revise
from pages.parts.data.mismatches import knowledge_mismatches
from pages.parts.state.loading import request
from pages.parts.state.tables import use
from pages.parts.text import caption, notice

LISTED_RULES = 30
RULES = {  # the field of Knowledge, and whether the rule holds both ways
    "is not linked to": ("forbidden", True),
    "does not cause": ("forbidden", False),
    "is linked to": ("required", True),
    "causes": ("required", False),
}


def show(recipe: Recipe) -> None:
    knowledge = recipe.data.knowledge
    for sentence in knowledge_mismatches(recipe):
        notice(sentence, "warning")
    names = list(recipe.choices.only or recipe.table.columns)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Single links", anchor=False)
        caption(
            "A ruled-out pair is never tested. A required link is drawn as assumed. Neither counts towards the FDR."
        )
        _add_rule(knowledge, names)
        _list_rules(knowledge)
        graph_file(
            "Knowledge file in Tetrad's format", lambda file: use(recipe.revised(knowledge=read_knowledge(file)))
        )
        if knowledge:
            with st.container(horizontal=True):
                write = partial(write_knowledge, knowledge)
                st.download_button("Download the knowledge", write, "knowledge.txt", on_click="ignore")
                st.button("Clear the knowledge", on_click=revise, kwargs={"knowledge": Knowledge()})
    with right:
        st.subheader("Tiers", anchor=False)
        caption(
            "Earliest first: nothing causes a variable in an earlier tier. That sets directions, and rules out no link."
        )
        for tier in range(len(knowledge.tiers) + 1):
            _tier(knowledge, tier, names)


def _add_rule(knowledge: Knowledge, names: list[Hashable]) -> None:
    def add() -> None:
        one, rule, other = (st.session_state[f"rule-{part}"] for part in ("one", "kind", "other"))
        if one is None or other is None or one == other:
            request(_ask_for_two)
        else:
            field, both = RULES[rule]
            revise(knowledge=replace(knowledge, **{field: getattr(knowledge, field) | _arcs((one, other), both)}))

    with st.form("rule", border=False):
        with st.container(horizontal=True, wrap=False):
            hidden = {"label_visibility": "collapsed", "placeholder": "Variable"}
            st.selectbox("First variable", names, None, key="rule-one", **hidden)  # type: ignore[call-overload]
            st.selectbox("Rule", list(RULES), key="rule-kind", label_visibility="collapsed")
            st.selectbox("Second variable", names, None, key="rule-other", **hidden)  # type: ignore[call-overload]
        st.form_submit_button("Add the rule", on_click=add)


def _ask_for_two() -> None:
    raise InputError("A rule needs two different variables. Choose one on each side.")


def _arcs(arc: Arc, both: bool) -> set[Arc]:
    return {arc, arc[::-1]} if both else {arc}


def _list_rules(knowledge: Knowledge) -> None:
    rules = [
        (arc, wording)
        for wording, (field, both) in RULES.items()
        for arc in sorted(getattr(knowledge, field), key=str)
        if both == (arc[::-1] in getattr(knowledge, field)) and not (both and str(arc[0]) > str(arc[1]))
    ]
    for number, (arc, wording) in enumerate(rules[:LISTED_RULES]):
        field, both = RULES[wording]
        with st.container(horizontal=True, vertical_alignment="center", wrap=False, key=f"rule-row-{number}"):
            st.html(f"<b>{escape(str(arc[0]))}</b> {wording} <b>{escape(str(arc[1]))}</b>")
            rest = replace(knowledge, **{field: getattr(knowledge, field) - _arcs(arc, both)})
            st.button("Remove", f"remove-{number}", on_click=revise, kwargs={"knowledge": rest}, type="tertiary")
    if len(rules) > LISTED_RULES:
        caption(f"And {len(rules) - LISTED_RULES:,} more. Download the knowledge to see or edit them all.")


def _tier(knowledge: Knowledge, tier: int, names: list[Hashable]) -> None:
    """The last one is empty, and becomes a tier when a variable is put in it."""
    members = list(knowledge.tiers[tier]) if tier < len(knowledge.tiers) else []
    taken = {name for group in knowledge.tiers for name in group}
    free = [name for name in names if name not in taken]

    def change(members: list[Hashable], closed: bool) -> None:
        revise(knowledge=knowledge.with_tier(tier, members, closed))

    closed = tier in knowledge.closed_tiers
    with st.container(gap="xxsmall"):
        st.multiselect(
            f"Tier {tier + 1}",
            members + free,
            members,
            placeholder="Choose variables",
            **fields.bound(f"tier-{tier}", members, partial(change, closed=closed)),
        )
        if members:
            st.checkbox(
                "No links within it", closed, **fields.bound(f"closed-{tier}", closed, partial(change, members))
            )
