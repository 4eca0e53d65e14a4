import doctest
import inspect
from dataclasses import fields

import pytest

import fdrcore

PUBLIC = {name: getattr(fdrcore, name) for name in fdrcore.__all__}
FUNCTIONS = [name for name, value in PUBLIC.items() if inspect.isfunction(value)]


@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_function_names_and_describes_each_parameter(name):
    text = inspect.getdoc(PUBLIC[name])
    assert all(f"\n{section}\n---" in text for section in ("Parameters", "Returns", "Examples"))
    described = text.split("\nParameters\n")[1].split("\nReturns\n")[0]
    heads = {head for line in described.splitlines() if line[:1].isalpha() for head in line.split(" :")[0].split(", ")}
    assert heads == set(inspect.signature(PUBLIC[name]).parameters)


@pytest.mark.parametrize("name", [name for name, value in PUBLIC.items() if ">>>" in (value.__doc__ or "")])
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(PUBLIC[name]), {"fdrcore": fdrcore}, name, None, 0)
    assert doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(example).failed == 0


def test_learn_has_the_defaults_of_settings():
    keywords = inspect.signature(fdrcore.learn).parameters
    assert [field.name for field in fields(fdrcore.Settings) if keywords[field.name].default != field.default] == [
        "method"
    ]
