"""The networks and example tables that ship with fdrcore, and the one way to load any network."""

import re
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from fdrcore.data.io.reading import read_table
from fdrcore.data.io.sources import Source, read_bytes
from fdrcore.errors import InputError
from fdrcore.limits import MAX_GRAPH_BYTES
from fdrcore.networks.dependent_noise import LAYOUTS
from fdrcore.networks.formats.detection import is_network, read_network
from fdrcore.networks.formats.graph_text import read_graph
from fdrcore.networks.network import Network
from fdrcore.networks.random import RANDOM_KINDS, random_network
from fdrcore.networks.reference import ReferenceGraph
from fdrcore.networks.storage import unpack_network
from fdrcore.paths import ASSETS


class Entry(NamedTuple):
    title: str
    kind: str  # "categorical" or "gaussian"
    variables: int
    arcs: int
    subject: str
    credit: str


CATALOGUE = {
    "sprinkler": Entry("Sprinkler", "categorical", 4, 4, "Why the grass is wet", "Russell and Norvig (1995)"),
    "asia": Entry("Asia", "categorical", 8, 8, "Lung disease", "Lauritzen and Spiegelhalter (1988)"),
    "sachs": Entry("Sachs", "categorical", 11, 17, "Protein signalling", "Sachs et al. (2005)"),
    "child": Entry("Child", "categorical", 20, 25, "Congenital heart disease", "Spiegelhalter and Cowell (1992)"),
    "insurance": Entry("Insurance", "categorical", 27, 52, "Car insurance risk", "Binder et al. (1997)"),
    "water": Entry("Water", "categorical", 32, 66, "Waste water treatment", "Jensen et al. (1989)"),
    "mildew": Entry("Mildew", "categorical", 35, 46, "Mildew in winter wheat", "Jensen and Jensen (1996)"),
    "alarm": Entry("Alarm", "categorical", 37, 46, "Patient monitoring", "Beinlich et al. (1989)"),
    "barley": Entry("Barley", "categorical", 48, 84, "Growing malting barley", "Kristensen and Rasmussen (2002)"),
    "hailfinder": Entry("Hailfinder", "categorical", 56, 66, "Severe weather", "Abramson et al. (1996)"),
    "hepar2": Entry("Hepar II", "categorical", 70, 123, "Liver disorders", "Onisko (2003)"),
    "win95pts": Entry("Win95pts", "categorical", 76, 112, "Printer faults", "Microsoft Research, through Jack Breese"),
    "pathfinder": Entry("Pathfinder", "categorical", 109, 195, "Lymph-node disease", "Heckerman et al. (1992)"),
    "andes": Entry("Andes", "categorical", 223, 338, "Physics tutoring", "Conati et al. (1997)"),
    "pigs": Entry("Pigs", "categorical", 441, 592, "A pedigree of breeding pigs", "Claus S. Jensen"),
    "munin": Entry("Munin", "categorical", 1041, 1397, "Electromyography", "Andreassen et al. (1989)"),
    "magic-niab": Entry("MAGIC-NIAB", "gaussian", 44, 66, "Wheat genetics", "Scutari et al. (2014)"),
    "ecoli70": Entry("E. coli 70", "gaussian", 46, 70, "Bacterial gene expression", "Schäfer and Strimmer (2005)"),
    "magic-irri": Entry("MAGIC-IRRI", "gaussian", 64, 102, "Rice genetics", "Scutari (2016)"),
    "arth150": Entry("Arth 150", "gaussian", 107, 150, "Plant gene expression", "Opgen-Rhein and Strimmer (2007)"),
}

EXAMPLES = {
    "sachs": Entry("Sachs flow cytometry", "gaussian", 11, 18, "11 proteins in 7,466 cells", "Sachs et al. (2005)"),
}

RANDOM_NAME = re.compile(
    rf"({'|'.join(RANDOM_KINDS)})-(\d{{1,9}})-(\d{{1,9}})(?:-(\d{{1,9}}))?(?:-({'|'.join(LAYOUTS)}))?"
)


def load_network(source: Source) -> Network:
    """Load a Bayesian network from the catalogue or a file, or make a random one.

    Parameters
    ----------
    source : str, path, bytes or open file
        A name in the catalogue, such as "alarm". Or a random network's kind, variables, arcs and, if you like,
        seed, as in "gaussian-50-100". Or a file in BIF, XMLBIF, Hugin NET, DSC or XDSL, which may be compressed.

    Returns
    -------
    Network
        With `names` and `arcs`. Its `sample(n, seed=0)` draws a DataFrame.

    Examples
    --------
    >>> import fdrcore
    >>> network = fdrcore.load_network("alarm")
    >>> len(network.arcs), network.sample(100).shape
    (46, (100, 37))
    """
    if isinstance(source, str):
        name = source.lower()
        if name in CATALOGUE:
            return _shipped(name)
        if match := RANDOM_NAME.fullmatch(name):
            kind, variables, arcs, seed, rows = match.groups()
            own: Any = rows or "independent"
            return random_network(kind, variables=int(variables), arcs=int(arcs), seed=int(seed or 0), rows=own)
        if re.fullmatch(r"[\w ,-]{0,100}", name) and not Path(source).exists():
            raise InputError(
                f"Unknown network {source!r}. Give a file, a random network such as gaussian-50-100, "
                f"or one of: {', '.join(CATALOGUE)}."
            )
    return read_network(source)


def load_truth(source: Source) -> Network | ReferenceGraph:
    """Whatever names a true graph: a network as `load_network` takes it, or a file that `read_graph` reads."""
    if isinstance(source, str) and not Path(source).suffix and not Path(source).is_file():
        return load_network(source)
    content = read_bytes(source, MAX_GRAPH_BYTES)
    return read_network(content) if is_network(content) else read_graph(content)


def load_example(name: str = "sachs") -> tuple[pd.DataFrame, ReferenceGraph]:
    """Load a real table, and the graph that experts in its field accept.

    Parameters
    ----------
    name : str, default "sachs"
        The flow cytometry of Sachs et al. (2005).

    Returns
    -------
    table : DataFrame
    graph : ReferenceGraph

    Examples
    --------
    >>> import fdrcore
    >>> table, graph = fdrcore.load_example("sachs")
    >>> table.shape, len(graph.links)
    ((7466, 11), 18)
    """
    if name not in EXAMPLES:
        raise InputError(f"Unknown example {name!r}. Choose one of: {', '.join(EXAMPLES)}.")
    folder = ASSETS / "examples"
    return read_table(folder / f"{name}.csv.gz"), read_graph(folder / f"{name}.graph.csv")


@cache
def _shipped(name: str) -> Network:
    return unpack_network((ASSETS / "networks" / f"{name}.npz").read_bytes())
