"""The order that labels spell out: ranges such as "20-50" and ">50", and the usual English words of a rating."""

import math
import re
from collections.abc import Callable, Sequence
from itertools import pairwise

# Each scale runs from low to high, with "|" between words of the same rank.
SCALES = (
    "never, almost never, rarely|seldom, occasionally, sometimes, often|frequently, usually|very often, almost always, "
    "always",
    "none|absent|no, minimal, mild|light|slight, moderate, severe|heavy, very severe|extreme",
    "very poor|terrible, poor, fair|average, good, very good, excellent",
    "very small|tiny, small, medium, large, very large",
    "none|no, primary, secondary, tertiary|higher",
    "i, ii, iii, iv, v, vi",
)
POLES = (
    ("disagree", "agree"),
    ("oppose", "favor|favour|support"),
    ("disapprove", "approve"),
    ("dissatisfied|unsatisfied", "satisfied"),
    ("unlikely", "likely"),
    ("unimportant", "important"),
    ("unhappy", "happy"),
    ("low", "high"),
    ("bad|poor", "good"),
    ("worse", "better"),
)
MIDDLE = re.compile("neutral|neither.*|medium|med|mid|middle|moderate|average|same")
STRENGTHS = {"slightly|a little": 1, "somewhat|fairly|mildly|moderately|rather": 2, "|quite": 3}
STRENGTHS |= {"very|strongly|much|highly": 4, "extremely|completely|totally": 5}

FEWEST = 4  # of a worded scale: three words gain little from an order, and a model that relies on it can mislead

_NUMBER = r"(-?\d+(?:\.\d+)?)"
_RANGES = (
    (re.compile(rf"[(\[]{_NUMBER}, ?{_NUMBER}[)\]]()"), "between"),
    (re.compile(rf"{_NUMBER} ?(?:-|–|to) ?{_NUMBER}(\D*)"), "between"),
    (re.compile(rf"(?:<=?|≤|under|less than|below|up to) ?{_NUMBER}(\D*)"), "below"),
    (re.compile(rf"(?:>=?|≥|over|more than|above) ?{_NUMBER}(\D*)"), "above"),
    (re.compile(rf"{_NUMBER} ?(?:\+|or more|and over|or older)(\D*)"), "above"),
    (re.compile(r"(\d+)(?:st|nd|rd|th)\b(\D*)"), "place"),
    (re.compile(rf"{_NUMBER}(\D*)"), "at"),
)


def spelt_order(labels: Sequence[str]) -> list[int] | None:
    """The places of the labels from low to high, or None unless every label has a rank of its own on one scale."""
    if len(labels) > 2 and (order := _order_of_ranges([label.casefold() for label in labels])):
        return order
    if len(labels) < FEWEST:
        return None
    words = [" ".join(re.findall(r"[^\W_]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", label))).casefold() for label in labels]
    shared = set.intersection(*(set(text.split()) for text in words))
    bare = [" ".join(word for word in text.split() if word not in shared) for text in words]
    rankers: list[Callable[[str], int | None]] = [*map(_listed, SCALES), *(_bipolar(*poles) for poles in POLES)]
    for texts, ranker in (*((words, ranker) for ranker in rankers), *((bare, each) for each in (*rankers, _unipolar))):
        ranks = [rank for rank in map(ranker, texts) if rank is not None]
        if len(set(ranks)) == len(labels):
            return sorted(range(len(labels)), key=ranks.__getitem__)
    return None


def _listed(scale: str) -> Callable[[str], int | None]:
    return {word: rank for rank, words in enumerate(scale.split(", ")) for word in words.split("|")}.get


def _strength(adverb: str) -> int | None:
    return next((strength for words, strength in STRENGTHS.items() if adverb in words.split("|")), None)


def _bipolar(low: str, high: str) -> Callable[[str], int | None]:
    def rank(text: str) -> int | None:
        if MIDDLE.fullmatch(text):
            return 0
        for sign, pole in ((-1, low), (1, high)):
            found = re.fullmatch(rf"(?:(.*) )?(?:{pole})(?: (strongly|somewhat|slightly))?", text)
            if found and (strength := _strength(found[1] or found[2] or "")):
                return sign * strength
        return None

    return rank


def _unipolar(text: str) -> int | None:
    """What is left of "not at all anxious" to "very anxious" without the word that they share."""
    return {"not at all": -1, "not": -1, "not very": 0}.get(text, _strength(text))


def _order_of_ranges(labels: list[str]) -> list[int] | None:
    """They must have one unit and must not overlap. Single numbers alone may be codes."""
    spans, units, forms = [], set(), set()
    for label in labels:
        found, form = next(
            ((found, form) for pattern, form in _RANGES if (found := pattern.fullmatch(label))), (None, "")
        )
        if found is None:
            return None
        *numbers, unit = found.groups()
        low, high = float(numbers[0]), float(numbers[-1])
        spans.append((-math.inf if form == "below" else low, math.inf if form == "above" else high))
        units.add(unit.strip().removesuffix("s"))
        forms.add(form)
    order = sorted(range(len(labels)), key=spans.__getitem__)
    apart = all(
        spans[first][1] <= spans[second][0] and spans[first] != spans[second] for first, second in pairwise(order)
    )
    rising = all(low <= high for low, high in spans)
    return order if apart and rising and len(units - {""}) <= 1 and forms != {"at"} else None
