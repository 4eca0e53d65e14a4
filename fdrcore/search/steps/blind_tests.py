"""A test that could not have seen a dependence is no evidence against it."""

from fdrcore.search.problem import Problem


def describe(problem: Problem) -> str:
    return ""
