"""What a piece of text stands for: a number, a gap or a date."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_ERRORS = ("#n/a", "#na", "#nv", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!")
MARKERS = frozenset(("", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "null", "?", "*", ".", "..", "\\n", *_ERRORS))
# These mean a gap among numbers, but are answers among labels.
MARKERS_AMONG_NUMBERS = MARKERS | {"none", "nil", "missing", "unknown", "nd", "n.d.", "-", "--", "–", "—", "..."}

PLAIN_NUMBER = r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
AMBIGUOUS_NUMBER = r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}"  # 1.234 is a thousand times more in German

_PLAIN = re.compile(PLAIN_NUMBER)
_AMBIGUOUS = re.compile(AMBIGUOUS_NUMBER)
_GROUPED = {
    mark: re.compile(rf"[1-9][0-9]{{0,2}}(?:[{between} '’][0-9]{{2}})*(?:[{between} '’][0-9]{{3}})+(?:[{mark}][0-9]*)?")
    for mark, between in ((".", ","), (",", "."))
}
_DECORATED = re.compile(r"(\(?)([-+]?)[$€£¥₹]? ?(-?)([0-9.,](?:[0-9.,'’ eE+-]*[0-9.])?) ?[%$€£¥₹]?(-?)(\)?)\*{0,3}")
_INVISIBLE = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\u200b\ufeff\ufffe\uffff]")

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}(?::[0-5]\d){1,2}(?:[.,]\d+)? ?(?:[ap]\.?m\.?)? ?(?:z|utc|gmt|[-+]\d\d:?\d\d)?"
_DAY = (
    r"\d{1,4}([-/.])\d{1,2}\1\d{1,4}|(?:19|20)\d\d[-/][01]\d|[01]?\d/(?:19|20)\d\d"
    rf"|(?:\w+, )?(?:\d{{1,2}}[-. ]+{_MONTH}[-, ]+\d{{2,4}}|{_MONTH}[- ]\d{{1,2}},? \d{{4}}|{_MONTH}[- ]\d{{4}})"
)
DATE = re.compile(rf"(?:{_DAY})(?:,?[ t]{_TIME}(?: \w+)?)?|(?!1:[1-9]\d$){_TIME}", re.IGNORECASE)  # 1:40 is a titre


def tidy(text: str) -> str:
    """Without the differences that nobody sees: outer spaces, line breaks, and two ways to store an accent."""
    if not (text.isascii() and text.isprintable()):
        text = re.sub(r"\s*[^\S ]\s*", " ", _INVISIBLE.sub("", unicodedata.normalize("NFC", text)))
    return text.strip()


def is_marker(text: str) -> bool:
    return text.strip().lower() in MARKERS


def to_number(text: str, decimal: str = ".") -> float:
    """A number as people write it, or NaN. `decimal` settles only what the text itself leaves open."""
    if decimal == "." and _PLAIN.fullmatch(text):
        return float(text)
    text = unicodedata.normalize("NFKC", text).strip().replace("−", "-").replace("–", "-")
    if text.lstrip("+-").lower() in ("inf", "infinity", "∞"):
        return -math.inf if text.startswith("-") else math.inf
    match = _DECORATED.fullmatch(text)
    if not match or bool(match[1]) != bool(match[6]):
        return math.nan
    digits = match[4]
    for mark in (decimal, _other(decimal)):
        bare = re.sub(f"[{_other(mark)} '’]", "", digits) if _GROUPED[mark].fullmatch(digits) else digits
        if _other(mark) not in bare and _PLAIN.fullmatch(bare := bare.replace(mark, ".")):
            return -float(bare) if match[1] or "-" in match.group(2, 3, 5) else float(bare)
    return math.nan


def is_number(text: str) -> bool:
    return not math.isnan(to_number(text))


def is_ambiguous(text: str) -> bool:
    return bool(_AMBIGUOUS.fullmatch(text.strip("$€£¥₹%() ")))


def decimal_mark_in(texts: Iterable[str]) -> str | None:
    """The mark that most numbers show beyond doubt, if any do."""
    votes: Counter[str] = Counter()
    for text in texts:
        last = max(text.rfind("."), text.rfind(","))
        if last >= 0 and not is_ambiguous(text) and is_number(text):
            votes[text[last] if text.count(text[last]) == 1 else _other(text[last])] += 1
    return max(".,", key=votes.__getitem__) if votes else None


def spell(number: float) -> str:
    """The shortest text that reads back as this number."""
    return repr(float(number)).removesuffix(".0")


def natural_key(label: str) -> tuple[list[str | int], str]:
    """Sorts "item 2" before "item 10"."""
    return [
        int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d{1,18})", label.lower()))
    ], label


def _other(mark: str) -> str:
    return "," if mark == "." else "."
