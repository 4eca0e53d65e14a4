"""Results that an object works out once."""

import functools
from typing import Any, TypeVar

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """Python 3.11's own holds one lock for all instances, so one tab's large upload would stall every other tab."""

    def __get__(self, instance: Any, owner: Any = None) -> Value:  # type: ignore[override]
        return self if instance is None else vars(instance).setdefault(self.attrname, self.func(instance))  # type: ignore[return-value]
