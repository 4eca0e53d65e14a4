"""Every command and option. An option's name is that of the API's keyword, and one not given is left out."""

import csv
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any, NoReturn

from fdrcore import __version__
from fdrcore.errors import InputError
from fdrcore.search.settings import Settings
from fdrcore.vocabulary import ESTIMATORS, METHODS, RELIABILITY_RULES, STEP_UP, STEPS, TESTS, Term

NETWORK_HELP = "a catalogue name such as alarm, a random network such as gaussian-50-100, or a network file"
# These take the options of `learn`, and print another table in place of the links.
FINDINGS = {
    "directions": "print the arrows that hold at an FDR level, as CSV",
    "differences": "print how each link differs between the groups of --by, with its q-value, as CSV",
    "variables": "print each variable's links, and how much of it they explain, as CSV",
}


class Parser(ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(argument_default=SUPPRESS, allow_abbrev=False, **options)

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See `{self.prog} --help`.")


def given(options: Namespace, *names: str) -> dict[str, Any]:
    """Those of the named options that were given, as keywords. The API holds the defaults."""
    return {name: getattr(options, name) for name in names if name in options}


def given_fields(options: Namespace, dataclass: Any) -> dict[str, Any]:
    return given(options, *(field.name for field in fields(dataclass)))


def build_parser() -> Parser:
    parser = Parser(
        prog="fdrcore", description="Which links in this network can I trust? With no command, starts the dashboard."
    )
    parser.add_argument("--version", action="version", version=f"fdrcore {__version__}")
    parser.add_argument("--port", type=int, metavar="N", help="of the dashboard, on 127.0.0.1 (8501, or the next free)")
    parser.add_argument("--no-browser", action="store_true", help="don't open the dashboard in a browser")
    parser.add_argument(
        "--classroom",
        nargs="?",
        const="",
        metavar="HOST",
        help="let others use the dashboard, within limits, at this name or address (this machine's name)",
    )
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    parser.set_defaults(command=None)
    for name, summary, describe in (
        ("learn", "print the links of a table that hold at an FDR level, as CSV", _learn),
        *((name, summary, _learn) for name, summary in FINDINGS.items()),
        ("check", "see whether the FDR holds on data like a table's, and what power to expect", _check),
        ("sample", "print rows drawn from a network, as CSV", _sample),
        ("study", "run methods on many samples from known networks, and print their scores as CSV", _study),
    ):
        describe(commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}."))
    return parser


def _learn(parser: Parser) -> None:
    level = parser.add_mutually_exclusive_group().add_argument
    level("--q", type=float, help="the FDR level (0.05); 1 prints every link found")
    level("--t", type=float, help="a threshold on the p-value, or on the method's own scale")
    _analysis(parser)
    add = parser.add_argument_group("output").add_argument
    add("--directions", action="store_true", help="add the arrows that hold at the same FDR")
    add("--orient", action="store_true", help="add each link's direction by LMM's rule, which has no error rate")
    add("--by", metavar="NAME", help="test whether links differ between this column's groups; figures then show those")
    add("--picture", nargs=3, action="append", metavar=("X", "Y", "FILE"), help="draw a pair's data, as .svg or .png")
    add("--pictures", action="store_true", help="put pictures of the data in an .html export")
    add("--stability", type=int, nargs="?", const=50, metavar="N", help="add how often each link recurs in N resamples")
    add("--why", nargs=2, action="append", metavar=("X", "Y"), help="say why a pair is linked or not")
    add("--truth", metavar="GRAPH", help=f"score against a reference graph's file, or {NETWORK_HELP}")
    add("--relaxed", action="store_true", help="with --truth: excuse false links that no reliable test could remove")
    add("--errors", metavar="FILE", help="with --truth: write the false and missed links, with their types, as CSV")
    add("--export", action="append", metavar="FILE", help="write .csv .xlsx .graphml .dot .svg .png .html or .fdr")


def _check(parser: Parser) -> None:
    parser.add_argument("--q", type=float, nargs="+", help="claimed FDR levels, from 0.001 to 0.3 (0.01 0.05 0.1 0.2)")
    parser.add_argument("--replicates", type=int, metavar="N", help="simulated tables of each size (20)")
    _analysis(parser)


def _sample(parser: Parser) -> None:
    parser.add_argument("network", metavar="NETWORK", help=NETWORK_HELP)
    parser.add_argument("-n", type=int, default=1000, help="rows (1000)")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="(0)")
    parser.add_argument("--missing", type=float, default=0.0, metavar="SHARE", help="of values left blank (0)")


def _study(parser: Parser) -> None:
    add = parser.add_argument_group("design").add_argument
    add("--networks", nargs="+", metavar="NETWORK", help=f"each {NETWORK_HELP} (the report's nine)")
    add("--sizes", type=int, nargs="+", metavar="N", help="rows in a sample (100 1000 10000)")
    add("--replicates", type=int, metavar="N", help="samples of each network and size (20)")
    add("--methods", "--method", nargs="+", **_one_of(METHODS))
    add("--estimators", "--estimator", nargs="+", **_one_of(ESTIMATORS, "each method's own"))
    add("--missing", type=float, metavar="SHARE", help="of values left blank (0)")
    add("--error-types", action="store_true", help="count false and missed links by their cause")
    add("--arrows", action="store_true", help="also score the arrows at q = 0.05")
    add("--relaxed", action="store_true", help="also score by the relaxed definition of a false positive")
    _search(parser)
    add = parser.add_argument_group("running and output").add_argument
    add("--output", metavar="FILE", help="keeps each finished replicate, to resume or to open (study-<code>.jsonl)")
    add("--cluster", metavar="ADDRESS", help="of a Dask scheduler to run on")
    add("--curves", metavar="FILE", help="write every measure at each t and q, as CSV")
    add("--wide", action="store_true", help="print one row for each case, without standard errors")


def _analysis(parser: Parser) -> None:
    """What `learn` and `check` share: a table, how to read it, and how to search it."""
    parser.add_argument(
        "file", metavar="FILE", help="a table (text, Excel, Parquet, SPSS, Stata, SAS, R), or - to pipe"
    )
    parser.add_argument("--method", **_one_of(METHODS, "consensus; mmpc with a published test"))
    parser.add_argument("--estimator", **_one_of(ESTIMATORS, "the method's own"))
    parser.add_argument("--target", metavar="NAME", help="look for one variable's neighbours only")
    parser.add_argument("--knowledge", metavar="FILE", help="tiers, and forbidden and required links, as in Tetrad")
    for kind, flag in (("forbidden", "--forbid"), ("required", "--require")):
        parser.add_argument(flag, dest=kind, metavar="FILE", help=f"{kind} arcs, in the columns from and to")
    parser.add_argument("-n", "--n", type=int, help="if FILE is a correlation or covariance matrix: its sample size")
    _search(parser)

    add = parser.add_argument_group("reading (detected unless given)").add_argument
    add("--sheet", help="of a workbook, or an .RData file's table: its name, or its number from 1")
    add("--separator", metavar="CHARACTER", help="such as ';' or tab")
    add("--decimal", metavar="MARK", help="'.' or ','")
    add("--encoding", help="such as cp1252")
    add("--skip-rows", type=int, metavar="N", help="above the header")
    add("--header-rows", type=int, metavar="N", help="0 if the columns have no names")
    add("--variables-in-rows", action=BooleanOptionalAction, help="each row is a variable")
    add("--exact-labels", action="store_true", help="NA is a label, and letter case tells labels apart")

    add = parser.add_argument_group("columns (each option can be repeated)").add_argument
    add("--kind", dest="kinds", **_for_column("KIND", str), help="categorical, ordinal or numeric")
    add("--missing", **_for_column("CODE,...", _items), help="values that mean missing; NAME= for none")
    add("--bins", **_for_column("N|CUT,...", _bins), help="a number of equally full bins, or cut points")
    add("--order", **_for_column("LABEL,...", _items), help="labels from low to high")
    add("--exclude", action="append", metavar="NAME", help="leave a column out")
    add("--only", action="append", metavar="NAME", help="leave every other column out")
    add("--most-variable", type=int, metavar="N", help="keep only the N columns that vary most")

    rows = parser.add_argument_group("rows (detected unless given)")
    for name, meaning, without in (
        ("group", "the ID that several rows share", "take no column for an ID"),
        (
            "time",
            "the date, year or visit; with no name, the order of the rows",
            "ignore time and the order of the rows",
        ),
        ("adjust", "condition every test on a column; can be repeated", "not even for the total of shares or counts"),
        ("counts", "how many rows each row stands for", "count each row once, repeated or not"),
    ):
        add = rows.add_mutually_exclusive_group().add_argument
        extras: dict[str, Any] = {"time": {"nargs": "?", "const": True}, "adjust": {"action": "append"}}
        add(f"--{name}", metavar="NAME", help=meaning, **extras.get(name, {}))
        add(f"--no-{name}", dest=name, action="store_false", help=without)
    rows.add_argument("--lags", type=int, metavar="N", help="how many steps back in time a link may reach")


def _search(parser: Parser) -> None:
    add = parser.add_argument_group("search and estimation").add_argument
    add("--report", action="store_true", help="start from the report's set-up: g, heuristic, no max-k, by")
    add("--test", **_one_of(TESTS))
    add("--reliability", **_one_of(RELIABILITY_RULES))
    add("--max-k", type=_limit, metavar="N|none", help=f"the largest set of the subset search ({Settings.max_k})")
    for name, meaning in {
        "alpha": "the level of each test",
        "power_size": "heuristic and thumb: rows for each cell or degree of freedom",
        "effect_size": "power: Cohen's w",
        "search_q": "pc-fdr: the level held during the search",
        "omega": "lmm: 1 turns the relaxation off",
        "gamma": "lmm: the least joint CPPD of a link; 0 ranks links instead",
    }.items():
        add(f"--{name.replace('_', '-')}", type=float, metavar="X", help=f"{meaning} ({getattr(Settings, name):g})")
    add("--search-estimator", choices=list(STEP_UP), help=f"pc-fdr: its procedure ({Settings.search_estimator})")
    add("--heuristic", action="store_true", help="pc-fdr: Li and Wang's heuristic variant")
    for name, step in STEPS.items():
        add(f"--{name.replace('_', '-')}", action=BooleanOptionalAction, help=f"{step.help} (on with the auto test)")
    add("--resamples", type=int, metavar="N", help="of the bootstrap and permutation estimators (20)")
    add("--seed", type=int, metavar="N", help="(0)")
    add("--threads", type=int, metavar="N", help="(all cores); never changes a result")


def _one_of(terms: Mapping[str, Term], default: str | None = None) -> dict[str, Any]:
    names = list(terms)
    return {
        "choices": names,
        "type": str.lower,
        "metavar": "NAME",
        "help": f"{', '.join(names)} ({default or names[0]})",
    }


def _for_column(form: str, convert: Callable[[str], Any]) -> dict[str, Any]:
    def parse(text: str) -> tuple[str, Any]:
        name, equals, value = text.rpartition("=")
        if not equals:
            raise ArgumentTypeError(f"expected NAME={form}, not {text!r}")
        return name, convert(value)

    return {"type": parse, "action": "append", "metavar": f"NAME={form}"}


def _items(text: str) -> list[str]:
    return [item.strip() for row in csv.reader([text], skipinitialspace=True) for item in row if item.strip()]


def _bins(text: str) -> int | list[float]:
    try:
        return int(text) if text.isdecimal() else [float(item) for item in _items(text)]
    except ValueError:
        raise ArgumentTypeError(f"expected a number of bins, or cut points such as 1.5,4, not {text!r}") from None


def _limit(text: str) -> int | None:
    if text.lower() == "none":
        return None
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a whole number of at least 0, or none, not {text!r}")
    return int(text)
