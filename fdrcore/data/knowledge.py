"""What the user already knows about the graph."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

from fdrcore.errors import InputError

Arc = tuple[Hashable, Hashable]


@dataclass(frozen=True)
class Knowledge:
    """What is known about the graph beforehand. A link is ruled out only when both of its arcs are.

    Parameters
    ----------
    forbidden, required : list of (cause, effect), optional
        A required link is marked as assumed, and counts in no FDR.
    tiers : list of lists of names, optional
        The earliest first. No arc runs from a later tier to an earlier one.
    closed_tiers : list of int, optional
        The positions, from 0, of the tiers within which no arc runs.

    Examples
    --------
    >>> import fdrcore
    >>> table = fdrcore.load_network("asia").sample(500)
    >>> knowledge = fdrcore.Knowledge(tiers=[["asia", "smoke"], ["lung"]], required=[("smoke", "lung")])
    >>> fdrcore.prepare(table, knowledge=knowledge).knowledge.required
    frozenset({('smoke', 'lung')})
    """

    forbidden: frozenset[Arc] = frozenset()
    required: frozenset[Arc] = frozenset()
    tiers: tuple[tuple[Hashable, ...], ...] = ()
    closed_tiers: frozenset[int] = frozenset()

    def __post_init__(self) -> None:
        # Lists are welcome from callers.
        for name in ("forbidden", "required"):
            arcs = getattr(self, name)
            if any(isinstance(arc, str) or len(arc) != 2 for arc in arcs):
                raise InputError(f"{name} must be a list of (cause, effect) pairs.")
            object.__setattr__(self, name, frozenset(map(tuple, arcs)))
        if any(isinstance(tier, str) for tier in self.tiers):
            raise InputError("tiers must be a list of lists of names, the earliest tier first.")
        object.__setattr__(self, "tiers", tuple(map(tuple, self.tiers)))
        object.__setattr__(self, "closed_tiers", frozenset(self.closed_tiers))

    def __bool__(self) -> bool:
        return bool(self.forbidden or self.required or self.tiers)

    @property
    def names(self) -> set[Hashable]:
        return {name for group in (*self.tiers, *self.forbidden, *self.required) for name in group}

    def with_arcs_of(self, other: "Knowledge") -> "Knowledge":
        return replace(self, forbidden=self.forbidden | other.forbidden, required=self.required | other.required)

    def with_tier(self, tier: int, names: Iterable[Hashable], closed: bool = False) -> "Knowledge":
        """With this tier replaced, or added after the last. A tier without names is dropped."""
        old = [(members, place in self.closed_tiers) for place, members in enumerate(self.tiers)]
        new = [entry for entry in (*old[:tier], (tuple(names), closed), *old[tier + 1 :]) if entry[0]]
        closed_tiers = frozenset(place for place, (_, is_closed) in enumerate(new) if is_closed)
        return replace(self, tiers=tuple(members for members, _ in new), closed_tiers=closed_tiers)

    def check(self) -> None:
        """Refuses knowledge that contradicts itself."""
        tier_of: dict[Hashable, int] = {}
        for tier, names in enumerate(self.tiers):
            for name in names:
                if tier_of.setdefault(name, tier) != tier:
                    raise InputError(f"{name!r} is in tiers {tier_of[name] + 1} and {tier + 1}. Keep it in one.")
        for cause, effect in self.required:
            if (cause, effect) in self.forbidden:
                raise InputError(f"{cause!r} → {effect!r} is both required and forbidden. Remove one of the two.")
            if cause in tier_of and effect in tier_of and tier_of[cause] > tier_of[effect]:
                raise InputError(f"{cause!r} → {effect!r} is required, but runs against the tiers. Turn it round.")
