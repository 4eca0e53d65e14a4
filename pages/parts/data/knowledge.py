"""Entering what is already known: tiers, and forbidden and required links."""

from collections.abc import Hashable
from dataclasses import replace
from functools import partial
from html import escape
from io import BytesIO
from typing import Any

import streamlit as st

from fdrcore.data.io.knowledge_files import columns_meant, read_knowledge, write_knowledge
from fdrcore.data.knowledge import Arc, Knowledge
from fdrcore.data.names import Names
from fdrcore.errors import InputError
from fdrcore.limits import MAX_GRAPH_BYTES
from fdrcore.networks.recipe import Recipe
from fdrcore.views.text.wording import distinct_labels
from pages.parts import fields
from pages.parts.data.changes import revise
from pages.parts.data.mismatches import knowledge_mismatches
from pages.parts.state.loading import file_field, request
from pages.parts.state.session import current_recipe
from pages.parts.state.tables import use
from pages.parts.text import caption, notice

LISTED_RULES = 30
SHORT_NAME = 12  # letters: three boxes in a row have room for no more
RULES = {  # the field of Knowledge, and whether the rule holds both ways
    "is not linked to": ("forbidden", True),
    "does not cause": ("forbidden", False),
    "is linked to": ("required", True),
    "causes": ("required", False),
}


def show(recipe: Recipe) -> None:
    knowledge = _editable(recipe)
    for sentence in knowledge_mismatches(recipe):
        notice(sentence, "warning")
    labels = distinct_labels(list(dict.fromkeys([*(recipe.choices.only or recipe.table.columns), *recipe.data.names])))
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Single links", anchor=False)
        caption(
            "A ruled-out pair is never tested. A required link is drawn as assumed. Neither counts towards the FDR."
        )
        _add_rule(knowledge, labels)
        _list_rules(knowledge)
        file_field(
            "Knowledge file, to add to these rules",
            partial(_add_file, knowledge),
            max_upload_size=MAX_GRAPH_BYTES >> 20,
            help="In Tetrad's format, or a list of arcs with “blacklist” or “whitelist” in its name.",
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
            _tier(knowledge, tier, labels)


def _editable(recipe: Recipe) -> Knowledge:
    """In the table's own names, and with the rules that name no column, which the user may yet put right."""
    columns = Names(recipe.table.columns)

    def unmatched(arcs: frozenset[Arc]) -> frozenset[Arc]:
        return frozenset(arc for arc in arcs if not all(columns_meant(name, columns) for name in arc))

    given = recipe.knowledge
    return recipe.data.knowledge.with_arcs_of(Knowledge(unmatched(given.forbidden), unmatched(given.required)))


def _add_file(knowledge: Knowledge, name: str, content: bytes) -> None:
    file = BytesIO(content)
    file.name = name  # which says whether a list's arcs are forbidden or required
    use(current_recipe().revised(knowledge=knowledge.merged(read_knowledge(file))))


def _add_rule(knowledge: Knowledge, labels: dict[Hashable, str]) -> None:
    def add() -> None:
        one, rule, other = (st.session_state[f"rule-{part}"] for part in ("one", "kind", "other"))
        request(lambda: use(current_recipe().revised(knowledge=_with_rule(knowledge, (one, other), rule))))

    with st.form("rule", border=False):
        is_roomy = max(map(len, labels.values())) > SHORT_NAME
        with st.container(horizontal=not is_roomy, gap="xsmall"):
            hidden: dict[str, Any] = {"label_visibility": "collapsed", "placeholder": "Variable"}
            st.selectbox("First variable", labels, None, labels.__getitem__, key="rule-one", **hidden)
            st.selectbox("Rule", list(RULES), key="rule-kind", label_visibility="collapsed")
            st.selectbox("Second variable", labels, None, labels.__getitem__, key="rule-other", **hidden)
        st.form_submit_button("Add the rule", on_click=add)


def _with_rule(knowledge: Knowledge, arc: Arc, rule: str) -> Knowledge:
    if None in arc or arc[0] == arc[1]:
        raise InputError("A rule needs two different variables. Choose one on each side.")
    field, both = RULES[rule]
    arcs = getattr(knowledge, field) | _arcs(arc, both)
    if (field, both) == ("required", False):  # it gives a direction to a link that had none
        if arc[::-1] in knowledge.required_arcs:
            raise InputError(f"A rule already says that {arc[1]} causes {arc[0]}. Remove that one first.")
        arcs -= {arc[::-1]}
    return replace(knowledge, **{field: arcs})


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


def _tier(knowledge: Knowledge, tier: int, labels: dict[Hashable, str]) -> None:
    """The last one is empty, and becomes a tier when a variable is put in it."""
    members = list(knowledge.tiers[tier]) if tier < len(knowledge.tiers) else []
    taken = {name for group in knowledge.tiers for name in group}
    free = [name for name in labels if name not in taken]

    def change(members: list[Hashable], closed: bool) -> None:
        revise(knowledge=knowledge.with_tier(tier, members, closed))

    closed = tier in knowledge.closed_tiers
    with st.container(gap="xxsmall"):
        st.multiselect(
            f"Tier {tier + 1}",
            members + free,
            members,
            lambda name: labels.get(name, str(name)),
            placeholder="Choose variables",
            **fields.bound(f"tier-{tier}", members, partial(change, closed=closed)),
        )
        if members:
            st.checkbox(
                "No links within it", closed, **fields.bound(f"closed-{tier}", closed, partial(change, members))
            )
