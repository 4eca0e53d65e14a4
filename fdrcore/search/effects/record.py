"""A link's effect, as a record, as columns of a table and in words."""

import math
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np

from fdrcore.data.notes import in_words

CORRELATION, ODDS_RATIO, ETA, CRAMERS_V = "partial correlation", "odds ratio", "correlation ratio", "Cramér's V"
SYMBOLS = {CORRELATION: "r", ODDS_RATIO: "OR", ETA: "η", CRAMERS_V: "V"}

METHODS_SENTENCE = (
    "Each link's effect was adjusted for the other probable parents of its later variable, averaged over causal "
    "orders. Effects are partial correlations of normal scores, odds ratios from logistic regression for two binary "
    "variables, and bias-corrected correlation ratios or Cramér's V for unordered labels and for curves; their 95% "
    "intervals do not allow for the selection of links."
)


class Effect(NamedTuple):
    kind: str = ""  # empty where nothing was measured
    estimate: float = math.nan
    low: float = math.nan
    high: float = math.nan
    log_p: float = math.nan
    n: int = 0
    given: tuple[Hashable, ...] = ()
    strength: float = 0.0  # from 0 to 1, and comparable between kinds
    sign: int = 0  # 0 for a kind that has none
    plain_sign: int = 0  # with nothing given, in the same rows; 0 unless it is significant at 0.05
    compared: str = ""  # for each two-valued end, the label that counts as higher and then the other

    @property
    def reversed(self) -> bool:
        return self.sign * self.plain_sign < 0

    @property
    def name(self) -> str:
        return "correlation" if self.kind == CORRELATION and not self.given else self.kind

    @property
    def figures(self) -> str:
        """Such as "0.31 (95% CI 0.25 to 0.37)"."""
        form = _three_digits if self.kind == ODDS_RATIO and not 0.1 < self.estimate < 10 else "{:.2f}".format
        estimate, low, high = (form(value).replace("-", "−") for value in (self.estimate, self.low, self.high))
        return f"{estimate} (95% CI {low} to {high})"

    @property
    def brief(self) -> str:
        """Such as "r 0.31 (0.25 to 0.37)"."""
        return f"{SYMBOLS[self.kind]} {self.figures.replace('95% CI ', '')}" if self.kind else ""

    @property
    def sentence(self) -> str:
        if not self.kind:
            return ""
        condition = f"Given {in_words(self.given)}" if self.given else "With nothing given"
        article = "" if self.kind == CRAMERS_V else "the "
        text = f"{condition}, {article}{self.name} is {self.figures}, in {self.n:,} rows"
        text += f" ({self.compared})." if self.compared else "."
        return text + (" With nothing given, the association has the opposite sign." if self.reversed else "")


def _three_digits(value: float) -> str:
    return np.format_float_positional(value, precision=3, fractional=False, trim="-")


def effect_columns(effects: Sequence[Effect]) -> dict[str, Any]:
    fields = {"effect": "estimate", "effect_low": "low", "effect_high": "high", "effect_kind": "kind", "n": "n"}
    fields |= {"given": "given", "compared": "compared", "sign_reversed": "reversed"}
    types = {"kind": object, "n": np.int64, "given": object, "compared": object, "reversed": bool}
    return {
        column: np.fromiter((getattr(effect, field) for effect in effects), types.get(field, float), len(effects))
        for column, field in fields.items()
    }
