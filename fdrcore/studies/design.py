"""What a study runs: networks x sample sizes x replicates x methods x estimators."""

from collections.abc import Mapping, Sequence, Sized
from dataclasses import asdict, dataclass, fields, replace
from functools import cached_property
from itertools import product
from numbers import Real
from os import PathLike
from typing import Any, NamedTuple
from zlib import crc32

from fdrcore import __version__
from fdrcore.errors import InputError
from fdrcore.fdr.estimation import RESAMPLES, check_resampling, choose_estimator, estimators_for
from fdrcore.limits import MIN_ROWS, check_size
from fdrcore.networks.catalogue import CATALOGUE, RANDOM_NAME, load_network
from fdrcore.networks.network import Network
from fdrcore.networks.storage import pack_network
from fdrcore.search.settings import Settings, check_count

REPORT_NETWORKS = ("alarm", "andes", "barley", "hailfinder", "hepar2", "insurance", "mildew", "water", "win95pts")
REPORT_SIZES = (100, 1000, 10000)
REPORT_RESAMPLES = 10


def report_settings(method: str = "mmpc") -> Settings:
    """The set-up of Armen and Tsamardinos (2014): the G test, the heuristic power rule, and no limit on a set's size.

    Parameters
    ----------
    method : str, default "mmpc"

    Returns
    -------
    Settings
        For a Study's `methods`.

    Examples
    --------
    >>> import fdrcore
    >>> settings = fdrcore.report_settings()
    >>> settings.test, settings.reliability, settings.max_k
    ('g', 'heuristic', None)
    """
    return Settings(method=method, test="g", reliability="heuristic", max_k=None, search_estimator="by")


def with_missing(network: Network, share: float) -> Network:
    """The network, with this share of each sample's values blanked completely at random."""
    if not isinstance(share, Real) or not 0 <= share < 1:
        raise InputError(f"missing must be a share of at least 0 and below 1, not {share!r}.")
    return replace(network, missing=(share,) * len(network.names)) if share else network


class Replicate(NamedTuple):
    """One sample, on which every method and estimator is run."""

    network: str
    n: int
    number: int


@dataclass(frozen=True, kw_only=True)
class Study:
    """A design for `run_study`. The defaults are the report's 27 cases.

    Parameters
    ----------
    networks : list or dict, default the report's nine
        Names and paths, as `load_network` takes them, or networks under labels of your own.
    sizes : list of int, default (100, 1000, 10000)
        The rows in a sample.
    replicates : int, default 20
        The samples of each network and size.
    methods : list or dict
        Names, or Settings under labels of your own.
    estimators : list, default (None,)
        None stands for each method's own.
    resamples : int, default 20
        For the estimators that resample.
    missing : float, default 0
        The share of values that are blanked, completely at random.
    error_types : bool, default False
        Whether to count false and missed links by their cause.
    arrows : bool, default False
        Whether also to score the arrows of `directions`, at q = 0.05.
    relaxed : bool, default False
        Whether also to score by the relaxed definition, under names such as "by-relaxed".
    seed : int, default 0

    Examples
    --------
    >>> import fdrcore
    >>> fdrcore.Study(networks=["asia", "child"], sizes=[100, 1000], replicates=5).replicate_count
    20
    """

    networks: Sequence[str] | Mapping[str, Network] = REPORT_NETWORKS
    sizes: Sequence[int] = REPORT_SIZES
    replicates: int = 20
    methods: Sequence[str] | Mapping[str, Settings] = ("mmpc",)
    estimators: Sequence[str | None] = (None,)
    resamples: int = RESAMPLES
    missing: float = 0.0
    error_types: bool = False
    arrows: bool = False
    relaxed: bool = False
    seed: int = 0

    def __post_init__(self) -> None:
        for name in ("networks", "sizes", "methods", "estimators"):
            value = getattr(self, name)
            if isinstance(value, str) or not isinstance(value, Sized) or len(value) == 0:
                raise InputError(f"{name} must be a list of at least one item, not {value!r}.")
        for size in self.sizes:
            check_count("Each sample size", size, least=MIN_ROWS)
        for name in ("replicates", "resamples"):
            check_resampling(name, getattr(self, name), self.seed, None)
        if not all(isinstance(name, str | PathLike) for name in self.networks):
            raise InputError("networks must be a list of names or paths, or a dictionary from labels to networks.")
        check_size(max(self.sizes), max(len(network.names) for network in self.sources.values()))
        for settings in self.searches.values():
            self.estimators_of(settings)

    @cached_property
    def sources(self) -> dict[str, Network]:
        """The networks by label, ready to sample."""
        given = self.networks
        loaded = given if isinstance(given, Mapping) else {str(name): load_network(name) for name in given}
        if not all(isinstance(network, Network) for network in loaded.values()):
            raise InputError("Each value in a dictionary of networks must come from load_network.")
        return {label: with_missing(network, self.missing) for label, network in loaded.items()}

    @cached_property
    def searches(self) -> dict[str, Settings]:
        if isinstance(self.methods, Mapping):
            if not all(isinstance(settings, Settings) for settings in self.methods.values()):
                raise InputError("Each value in a dictionary of methods must be a Settings.")
            return dict(self.methods)
        return {method: Settings(method=method) for method in self.methods}

    def __getstate__(self) -> dict[str, Any]:
        """A task sent to a cluster leaves the loaded networks behind: some are megabytes, and workers have them."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def estimators_of(self, settings: Settings) -> list[str]:
        """The study's estimators, less any that suits only its other methods."""
        elsewhere = {name for other in self.searches.values() for name in estimators_for(other.method)}
        unsuited = elsewhere - set(estimators_for(settings.method))
        wanted = [name for name in self.estimators if name not in unsuited] or self.estimators
        return list(dict.fromkeys(choose_estimator(settings.method, name) for name in wanted))

    @property
    def replicate_count(self) -> int:
        return len(self.sources) * len(set(self.sizes)) * self.replicates

    def plan(self) -> list[Replicate]:
        """Every replicate. Each case gets its first before any gets its second, so partial results are even."""
        cases = dict.fromkeys(product(map(str, self.networks), map(int, self.sizes)))
        return [Replicate(*case, number) for number in range(self.replicates) for case in cases]

    @cached_property
    def conditions(self) -> dict[str, Any]:
        """All that decides a replicate's numbers. Studies that agree on this can share their replicates."""
        # A name fixes a catalogue or random network. Any other may have been edited since a study was begun.
        named = not isinstance(self.networks, Mapping)
        own = [label for label in self.sources if not (named and (label in CATALOGUE or RANDOM_NAME.fullmatch(label)))]
        return {
            "release": __version__,
            "files": {label: crc32(pack_network(self.sources[label])) for label in own},
            "methods": {label: asdict(settings) for label, settings in self.searches.items()},
            "estimators": {label: self.estimators_of(settings) for label, settings in self.searches.items()},
            **{name: getattr(self, name) for name in ("resamples", "missing", "error_types", "relaxed", "seed")},
            "arrows": self.arrows,
        }
