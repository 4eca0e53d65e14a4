"""The searches."""

from dataclasses import dataclass

from fdrcore.vocabulary.terms import Term


@dataclass(frozen=True)
class Probability:
    """The scale of a method that ranks links by their probability, and not by p-value."""

    name: str
    column: str  # of `links`
    verdict: str  # opens the explanation of a link


@dataclass(frozen=True)
class Method(Term):
    search: str  # a function of a Problem and the variables of interest (None for all), which returns Found
    sentence: str  # completes "The skeleton was learned by"
    estimator: str = "bh"  # its default
    options: tuple[str, ...] = ()  # the fields of Settings that it alone reads
    steps: tuple[str, ...] = ("second_look", "hub_bound", "blind_tests", "derived_columns")
    level: str = "alpha"  # the field of Settings above which a p-value removes a link
    probability: Probability | None = None
    ranks_by_tests: bool = True  # otherwise a link's p-value is that of its effect
    one_sided: bool = False  # an end may be unaware of a link
    replay: str = ""  # the function whose tests explain an absent link, where that is not `search`
    describe: str = ""  # a function of a Problem: what the method did beside testing, for the methods paragraph
    max_variables: int | None = None
    random: bool = False  # it reads the seed
    quick: bool = True  # its work is bounded by pairs times rows

    @property
    def scale(self) -> str:
        """The quantity that a threshold t applies to."""
        return f"1 − {self.probability.name}" if self.probability else "p-value"


METHODS = {
    "mmpc": Method(
        "MMPC",
        "Max-min parents and children: each variable looks for its own neighbours.",
        "search.methods.mmpc:search",
        "the max-min parents and children algorithm (Tsamardinos et al., 2006)",
    ),
    "pc": Method(
        "PC",
        "Starts with every link and removes those that a small set of variables explains.",
        "search.methods.pc:search",
        "the order-independent skeleton phase of the PC algorithm (Spirtes et al., 2000)",
    ),
    "pc-fdr": Method(
        "PC-FDR",
        "PC that removes links by an FDR procedure while it searches (Li and Wang).",
        "search.methods.pc:search_with_step_up",
        "the PC-FDR algorithm (Li and Wang, 2009)",
        options=("search_q", "search_estimator", "heuristic"),
        level="search_q",
    ),
    "lmm": Method(
        "LMM",
        "Light mutual min: ranks links by their joint dependence (Mahdi and Mezey).",
        "search.methods.lmm:search",
        "the light mutual min algorithm (Mahdi and Mezey, 2013)",
        estimator="posterior",
        options=("omega", "gamma"),
        steps=(*Method.steps, "lmm_floor"),
        probability=Probability(
            "joint CPPD", "joint_cppd", "{pair} have a joint probability of dependence (CPPD) of {probability}."
        ),
        one_sided=True,
    ),
    "consensus": Method(
        "Consensus",
        "Averages over many plausible networks. Slower than MMPC, and finds more links.",
        "search.methods.consensus.probabilities:search",
        "Bayesian averaging over networks (Friedman and Koller, 2003), with each link's posterior checked by tests of "
        "independence and calibrated on networks whose links are known",
        estimator="posterior",
        probability=Probability(
            "probability",
            "probability",
            "Averaged over many plausible networks, {pair} are linked with probability {probability}.",
        ),
        steps=("hub_bound", "blind_tests", "derived_columns"),
        replay="search.methods.mmpc:search",
        ranks_by_tests=False,
        describe="search.methods.consensus.probabilities:describe",
        max_variables=5000,
        random=True,
        quick=False,
    ),
}
