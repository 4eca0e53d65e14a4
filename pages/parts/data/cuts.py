"""Cut points as people type them."""

import math
import re

from fdrcore.data.column_types.spelling import spell, to_number
from fdrcore.data.notes import quoted
from fdrcore.errors import InputError


def cut_points(text: str, low: float, high: float) -> list[float]:
    """A comma between digits may part two numbers, group thousands or mark decimals. The column's range decides."""
    words = [word for word in re.split(r"\s*;\s*" if ";" in text else r",?\s+", text.strip(" ,;")) if word]
    readings = [[to_number(word, mark) for word in words] for mark in ".,"]
    if len(words) == 1 and not re.search(r",0\d", words[0]):
        readings.append([to_number(word) for word in words[0].split(",")])
    sound = list(dict.fromkeys(tuple(cuts) for cuts in readings if not any(map(math.isnan, cuts))))
    if not sound:
        raise InputError(f"{quoted([text])} is not a list of numbers. Write cut points like this: 18; 40; 65.")
    if "," not in "".join(words):
        return list(sound[0])
    inside = [cuts for cuts in sound if all(low <= cut <= high for cut in cuts)] or sound
    if len(inside) > 1:
        meanings = " or ".join(quoted(["; ".join(map(spell, cuts))]) for cuts in inside)
        raise InputError(f"{quoted([text])} could mean {meanings}. Type the one that you mean.")
    return list(inside[0])
