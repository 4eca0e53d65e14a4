"""What the user already knows about the graph."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import zip_longest

from fdrcore.errors import InputError

Arc = tuple[Hashable, Hashable]


@dataclass(frozen=True)
class Knowledge:
    """What is known about the graph beforehand. A link is ruled out only when both of its arcs are.

    Parameters
    ----------
    forbidden, required : list of (cause, effect), optional
        A required link is marked as assumed, and counts in no FDR. Require both of its arcs to leave its
        direction open.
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

    @property
    def required_arcs(self) -> frozenset[Arc]:
        """Those with a direction. A pair that is required both ways is a link, which may run either way."""
        return frozenset(arc for arc in self.required if arc[::-1] not in self.required)

    def merged(self, other: "Knowledge") -> "Knowledge":
        """All that either knows. Tiers are matched by their places."""
        tiers = tuple(
            tuple(dict.fromkeys(one + two)) for one, two in zip_longest(self.tiers, other.tiers, fillvalue=())
        )
        return replace(self.with_arcs_of(other), tiers=tiers, closed_tiers=self.closed_tiers | other.closed_tiers)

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

        def is_backwards(cause: Hashable, effect: Hashable) -> bool:
            return cause in tier_of and effect in tier_of and tier_of[cause] > tier_of[effect]

        arcs = self.required_arcs
        causes: TopologicalSorter[Hashable] = TopologicalSorter()
        for cause, effect in sorted(self.required, key=str):
            ruled_out = [arc in self.forbidden or is_backwards(*arc) for arc in ((cause, effect), (effect, cause))]
            if (cause, effect) not in arcs:
                if all(ruled_out):
                    raise InputError(
                        f"The link {cause!r} – {effect!r} is both required and forbidden. Remove one of the rules."
                    )
            elif (cause, effect) in self.forbidden:
                raise InputError(f"{cause!r} → {effect!r} is both required and forbidden. Remove one of the two.")
            elif is_backwards(cause, effect):
                raise InputError(f"{cause!r} → {effect!r} is required, but runs against the tiers. Turn it round.")
            if (cause, effect) in arcs or ruled_out[1]:
                causes.add(effect, cause)
        try:
            causes.prepare()
        except CycleError as error:
            cycle = " → ".join(map(repr, error.args[1]))
            raise InputError(f"The required arcs form a cycle: {cycle}. Remove one, or require it both ways.") from None
