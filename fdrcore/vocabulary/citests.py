"""The tests of conditional independence, and the rules by which they may be skipped."""

from dataclasses import dataclass

from fdrcore.vocabulary.terms import Term


@dataclass(frozen=True)
class CiTest(Term):
    prepare: str  # a subclass of PreparedTest
    published: bool = True  # with it, a method runs as its authors describe it unless a step is switched on
    counts_cells: bool = True  # the reliability rules apply
    uses_ranks: bool = False  # it sees only the order of a continuous variable's values


TESTS = {
    "auto": CiTest(
        "Calibrated",
        "Chosen for the column types, and safe with sparse, skewed or curved data.",
        "search.citests.calibrated:Calibrated",
        published=False,
        uses_ranks=True,
    ),
    "g": CiTest(
        "G test",
        "The likelihood-ratio test with adjusted degrees of freedom, as published.",
        "search.citests.g_test:GTest",
    ),
    "fisher-z": CiTest(
        "Fisher's z",
        "The test of partial correlation on raw values, as published.",
        "search.citests.fisher_z:FisherZ",
        counts_cells=False,
    ),
}

RELIABILITY_RULES = {
    "none": Term("Perform every test", "No test is skipped."),
    "heuristic": Term("Heuristic power rule", "Skips a test with fewer than five rows for each cell."),
    "thumb": Term("Rule of thumb", "Skips a test with fewer than five rows for each degree of freedom."),
    "power": Term("POWER", "Skips a test that has under 95% power to find an effect of size w."),
}
