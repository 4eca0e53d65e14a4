"""A test that could not have seen a dependence is no evidence against it. `kernels.citests.independence` applies this."""

from fdrcore.search.problem import Problem


def describe(problem: Problem) -> str:
    return ""
