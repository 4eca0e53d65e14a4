"""One search from end to end: the method's own links, then the derived and the assumed ones."""

import numpy as np

from fdrcore.errors import InputError
from fdrcore.search.found import Found
from fdrcore.search.problem import Problem
from fdrcore.search.steps.derived import with_derived_columns
from fdrcore.search.steps.second_look import measured
from fdrcore.vocabulary import METHODS
from fdrcore.vocabulary.terms import load


def find_links(problem: Problem, around: list[int] | None = None) -> Found:
    """With `around`, only the links of those variables are sure to be found."""
    if around is None and problem.target is not None:
        around = [problem.target]
    method = METHODS[problem.settings.method]
    if method.max_variables is not None and problem.size > method.max_variables:
        raise InputError(
            f"{method.label} takes at most {method.max_variables:,} variables, and this table has {problem.size:,}. "
            "Choose fewer columns, or another method."
        )
    found = load(method.search)(problem, around)
    if problem.set_aside:
        found = with_derived_columns(problem, found)
    if problem.known.status.size:
        found = Found.joined([_assumed(problem), found])
    return found if problem.target is None else found.take((found.x == problem.target) | (found.y == problem.target))


def replay(problem: Problem, around: list[int] | None) -> None:
    """Performs again the tests that explain a search's decisions."""
    if tests := METHODS[problem.settings.method].replay:
        load(tests)(problem, around)
    else:
        find_links(problem, around)


def _assumed(problem: Problem) -> Found:
    """Their strength is measured with nothing given. They have no p-value."""
    found = measured(problem, problem.required_links())
    untested = np.full(len(found.x), -np.inf)
    return found._replace(log_p=untested, log_scale=untested)
