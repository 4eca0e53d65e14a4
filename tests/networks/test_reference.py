import networkx as nx
import pandas as pd
import pytest

import fdrcore
from fdrcore.data.names import Names
from tests.data.tables import excel

ARCS = [("age", "blood pressure"), ("smoker", "blood pressure"), ("smoker", "cancer")]
MATRIX = nx.to_pandas_adjacency(nx.DiGraph(ARCS), dtype=int)
FILES = {
    "edge list": "from,to\nage,blood pressure\nsmoker,blood pressure\nsmoker,cancer\n",
    "no header": "age\tblood pressure\nsmoker\tblood pressure\nsmoker\tcancer",
    "from R": '"","to","from"\n"1","blood pressure","age"\n"2","blood pressure","smoker"\n"3","cancer","smoker"\n',
    "arrows": "# known\nage -> blood pressure <- smoker\nsmoker→cancer",
    "matrix": MATRIX.to_csv(),
    "matrix without row names": MATRIX.to_csv(index=False, sep=";"),
    "matrix of weights and gaps": (MATRIX * -0.5).replace(0, None).to_csv(na_rep="NA"),
    "matrix with other rows first": MATRIX[::-1].rename(index=str.upper).to_csv(),
    "Tetrad": "Graph Nodes:\nage;blood pressure;smoker;cancer\n\nGraph Edges:\n1. age --> blood pressure dd nl\n"
    "2. smoker --> blood pressure [no edge]:0.1\n3. smoker --> cancer\n4. age ... cancer\n"
    "\nGraph Attributes:\nScore: -1\n",
    "DOT": 'digraph {\n node [label="a -> b"]; age -> "blood pressure" [w=1]\n'
    'smoker -> "blood pressure"; smoker->cancer }',
    "GraphML": "\n".join(nx.generate_graphml(nx.DiGraph(ARCS))),
    "DOT with comments, ports and groups": """/* x -> y */ strict digraph "g" { // age -> cancer
        rankdir=LR; # cancer -> age
        age:out:e -> "blood " + "pressure":w; subgraph s { smoker } -> { cancer; "blood pressure" }
        age -> smoker [style=invis] }""",
    "DOT with labels and reversed arrows": 'digraph { 0 [label=age] 1 [label="blood\\npressure"]'
    " 2 [label=<<b>smoker</b>>] 3 [label=cancer] { edge [dir=back] 1 -> {0 2} } 2 -> 3 }",
    "DAGitty": 'dag { bb="0,0,1,1" smoker [exposure,pos="-1,2"] "blood pressure" <- { age smoker } smoker -> cancer }',
    "SIF": "age\tpd\tblood pressure\nsmoker\tpd\tblood pressure\tcancer\nage",
    "flags": "age,blood pressure,1\nage,cancer,0\nsmoker,blood pressure,1\nsmoker,cancer,1",
    "named flags": "from,to,known\nage,blood pressure,1\nage,cancer,0\nsmoker,blood pressure,1\nsmoker,cancer,1",
    "lags": "from,to,lag\nage,blood pressure,0\nsmoker,blood pressure,1\nsmoker,cancer,0",
    "signs": "age,blood pressure,+\nsmoker,blood pressure,-\nsmoker,cancer,+",
    "model string": "[age][smoker][blood pressure|age:smoker][cancer|smoker]",
}


@pytest.mark.parametrize("form", FILES)
def test_every_form_gives_the_same_graph(form):
    graph = fdrcore.read_graph(FILES[form].encode())
    assert (sorted(graph.arcs), graph.undirected) == (ARCS, ())


def test_workbooks():
    for content in (excel(pd.DataFrame(ARCS, columns=["Cause", "Effect"])), excel(MATRIX, index=True)):
        assert sorted(fdrcore.read_graph(content).arcs) == ARCS


@pytest.mark.parametrize(
    "text",
    [
        *("a --- b", "a o-> b", "a <-> b", "a,b\nb,a", "x,y,q_value\na,b,0", ",a,b\na,0,1\nb,1,0", "a pp b"),
        *("digraph { a -> b [dir=none] }", "graph { a -- b }", "Source,Target,Type,Weight\na,b,Undirected,1"),
    ],
)
def test_undirected_links(text):
    graph = fdrcore.read_graph(text.encode())
    assert (graph.arcs, graph.undirected) == ((), (("a", "b"),))


def test_a_matrix_without_names_follows_the_order_of_the_table():
    network = fdrcore.load_network("sprinkler")
    matrix = nx.to_pandas_adjacency(nx.DiGraph(network.arcs), network.names, dtype=int)
    graph = fdrcore.read_graph(matrix.to_csv(header=False, index=False).encode())
    assert set(graph.for_columns(network.names).arcs) == set(network.arcs)
    result = fdrcore.estimate_fdr(fdrcore.learn(network.sample(2000)))
    assert fdrcore.evaluate(result, graph).at(q=0.05).true == len(network.arcs)
    with pytest.raises(fdrcore.InputError, match="no names"):
        graph.for_columns(["a", "b"])


def test_a_table_may_go_by_the_ids_of_labelled_nodes():
    graph = fdrcore.read_graph(b'graph { bp [label="Blood pressure"] age -- bp [dir=both arrowtail=none] }')
    assert graph.for_columns(["age", "blood pressure"]).arcs == (("age", "Blood pressure"),)
    assert graph.for_columns(["age", "bp"]).arcs == (("age", "bp"),)


def test_two_spellings_of_a_name_mean_one_column():
    names = Names(["age", "x", "blood.pressure"])
    assert names.matches(["AGE", "age", "X", "x", "Blood pressure"]) == {
        "AGE": "age",
        "age": "age",
        "x": "x",
        "Blood pressure": "blood.pressure",
    }


def test_an_edge_list_of_numbers_is_no_matrix():
    assert fdrcore.read_graph(b"0,1\n1,2\n2,3\n0,3").arcs == (("0", "1"), ("1", "2"), ("2", "3"), ("0", "3"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("from,to\n", "no links"),
        ("from,to\na,b\nc,\n", "both ends"),
        (MATRIX[:2].to_csv(), "square"),
        (MATRIX.to_csv() + "Total,0,2,0,1\n", "square"),
        (MATRIX.replace(1, "maybe").to_csv(), "maybe"),
        (MATRIX.assign(name=MATRIX.index).to_csv(index=False), "matrix"),
        (fdrcore.load_network("sachs").sample(50).to_csv(index=False), "table of data"),
        ("a,b\n0.1,0.5\n1.2,0.7\n0.3,2.2", "table of data"),
        ("a -> b\nb -> c\nc ->", "not a link"),
        ("digraph { a -> b", "valid DOT"),
        ("digraph " + "{" * 5000 + "}" * 5000, "too deeply"),
        ("a near b\nc near d", "unclear"),
        ("/knowledge\naddtemporal", "not a graph"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(fdrcore.InputError, match=message):
        fdrcore.read_graph(text.encode())
