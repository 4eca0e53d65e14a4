"""A test that could not have seen a dependence is no evidence against it."""

from fdrcore.search.problem import Problem


def describe(problem: Problem) -> str:
    return (
        "A test with too few rows to have shown a pair's dependence was disregarded, unless every variable that it "
        "conditioned on was associated with both ends."
    )
