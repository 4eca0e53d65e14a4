"""One table each of methods, tests, steps and estimators, for the API, the command line and the pages.

A record holds all that the rest of the code knows of its subject, so nothing branches on a name.
"""

from fdrcore.vocabulary.citests import RELIABILITY_RULES, TESTS, CiTest
from fdrcore.vocabulary.estimators import ESTIMATORS, STEP_UP, Estimator
from fdrcore.vocabulary.methods import METHODS, Method
from fdrcore.vocabulary.steps import STEPS, Step
from fdrcore.vocabulary.terms import Term, check_choice

__all__ = [
    "ESTIMATORS",
    "METHODS",
    "RELIABILITY_RULES",
    "STEPS",
    "STEP_UP",
    "TESTS",
    "CiTest",
    "Estimator",
    "Method",
    "Step",
    "Term",
    "check_choice",
]
