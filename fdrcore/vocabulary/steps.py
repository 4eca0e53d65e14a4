"""What fdrcore adds to the published searches. Each step is a switch in Settings, under its name here."""

from dataclasses import dataclass

from fdrcore.vocabulary.terms import Term


@dataclass(frozen=True)
class Step(Term):
    describe: str  # a function of a Problem: its sentence for the methods paragraph, or "" if it had nothing to do


STEPS = {
    "second_look": Step(
        "Second look",
        "Tests each link that the search kept against larger sets, drawn from the neighbours of both ends.",
        "search.steps.second_look:describe",
    ),
    "hub_bound": Step(
        "Bound at hubs",
        "Tries every subset of a variable's strongest neighbours only, so that a hub stays quick.",
        "search.steps.hubs:describe",
    ),
    "blind_tests": Step(
        "Pass over blind tests",
        "A set that only costs a test its rows or its power does not separate a pair.",
        "search.steps.blind_tests:describe",
    ),
    "derived_columns": Step(
        "Care for derived columns",
        "Keeps a column that follows from others from hiding their links.",
        "search.steps.derived:describe",
    ),
    "lmm_floor": Step(
        "LMM's floor",
        "A link is no surer than its largest p-value allows.",
        "search.steps.lmm_floor:describe",
    ),
}
