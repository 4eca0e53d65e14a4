"""One network in five formats. Its tables are asymmetric, so any mistake in their order shows."""

import gzip

import numpy as np
import pytest

import fdrcore
from fdrcore.networks.recipe import Recipe

WET = [[0.1, 0.9], [0.2, 0.8], [0.3, 0.7], [0.4, 0.6], [0.55, 0.45], [0.65, 0.35]]  # Hose changes fastest
FLAT = "0.1 0.9 0.2 0.8 0.3 0.7 0.4 0.6 0.55 0.45 0.65 0.35"
FILES = {
    "bif": """// a comment
network "lawn" { property author = "x;y"; }
variable Rain { type discrete [ 3 ] { none, some, much }; property position = (1, 2); }
variable Hose { type discrete[2] { off, on// "a comment"
}; }
variable Wet { type discrete [ 2 ] { yes, no }; }
probability ( Rain ) { table 0.5, 0.3, 0.2 // much
; }
probability ( Hose ) { table 0.9, 0.1; }
probability ( Wet | Rain, Hose ) { /* in any order */
  (none, off) 0.1, 0.9; (some, off) 0.3, 0.7; (much, off) 0.55, 0.45;
  (none, on) 0.2, 0.8; (some, on) 0.4, 0.6; default 0.65, 0.35;
}""",
    "dsc": """belief network "lawn"
node Rain { type : discrete [ 3 ] = { "none", "some", "much" }; }
node Hose { type : discrete [ 2 ] = { "off", "on" }; }
node Wet { type : discrete [ 2 ] = { "yes", "no" }; }
probability ( Rain ) { 0.5, 0.3, 0.2; }
probability ( Hose ) { 0.9, 0.1; }
probability ( Wet | Rain, Hose ) {
  (0, 0) : 0.1, 0.9; (1, 0) : 0.3, 0.7; (2, 0) : 0.55, 0.45;
  (0, 1) : 0.2, 0.8; (1, 1) : 0.4, 0.6; (2, 1) : 0.65, 0.35;
}""",
    "net": """net { node_size = (80 40); }
node Rain { label = "100% rain; {maybe}"; states = ("none" "some" "much"); }
discrete node Hose { states = (off on); }
node Wet { states = ("yes" "no"); }
potential ( Rain ) { data = ( 0.5 0.3 0.2 ); experience = 10; }
potential ( Hose | ) { data = ( 0.9 0.1 ); }
potential ( Wet | Rain Hose ) {
  data = ((( 0.1 0.9 ) % Rain=none; Hose=off 7
  ( 0.2 0.8 )) (( 0.3 0.7 ) ( 0.4 0.6 )) (( 0.55 0.45 ) ( 0.65 0.35 )));
}""",
    "xmlbif": f"""<?xml version="1.0"?>
<!DOCTYPE BIF [ <!ELEMENT BIF ( NETWORK )*> ]>
<BIF VERSION="0.3"><NETWORK><NAME>lawn</NAME>
<VARIABLE TYPE="nature"><NAME>Rain</NAME>
<OUTCOME>none</OUTCOME><OUTCOME>some</OUTCOME><OUTCOME>much</OUTCOME></VARIABLE>
<VARIABLE><NAME>Hose</NAME><OUTCOME>off</OUTCOME><OUTCOME>on</OUTCOME></VARIABLE>
<VARIABLE><NAME>Wet</NAME><OUTCOME>yes</OUTCOME><OUTCOME>no</OUTCOME></VARIABLE>
<DEFINITION><FOR>Rain</FOR><TABLE>0.5 0.3 0.2</TABLE></DEFINITION>
<DEFINITION><FOR>Hose</FOR><TABLE>0.9 0.1</TABLE></DEFINITION>
<DEFINITION><FOR>Wet</FOR><GIVEN>Rain</GIVEN><GIVEN>Hose</GIVEN><TABLE>{FLAT}</TABLE></DEFINITION>
</NETWORK></BIF>""",
    "xdsl": f"""<?xml version="1.0" encoding="ISO-8859-1"?>
<smile version="1.0" id="lawn"><nodes>
<cpt id="Rain"><state id="none"/><state id="some"/><state id="much"/><probabilities>0.5 0.3 0.2</probabilities></cpt>
<cpt id="Hose"><state id="off"/><state id="on"/><probabilities>0.9 0.1</probabilities></cpt>
<cpt id="Wet"><state id="yes"/><state id="no"/><parents>Rain Hose</parents><probabilities>{FLAT}</probabilities></cpt>
</nodes></smile>""",
}


def load(form, old="", new=""):
    assert old in FILES[form]
    return fdrcore.load_network(FILES[form].replace(old, new).encode())


@pytest.mark.parametrize("form", FILES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_format_gives_the_same_network(form, encoding):
    network = Recipe.of_upload("lawn.txt", FILES[form].replace("\n", "\r\n").encode(encoding)).network
    assert network.arcs == (("Rain", "Wet"), ("Hose", "Wet"))
    assert [node.labels for node in network.nodes] == [("none", "some", "much"), ("off", "on"), ("yes", "no")]
    np.testing.assert_allclose(network.nodes[2].probabilities, WET)


def test_a_bif_table_lists_each_level_of_the_child_in_turn():
    text = FILES["bif"].partition("/*")[0] + "table 0.1 0.2 0.3 0.4 0.55 0.65 0.9 0.8 0.7 0.6 0.45 0.35; }"
    np.testing.assert_allclose(fdrcore.load_network(text.encode()).nodes[2].probabilities, WET)


def test_a_deterministic_node_of_genies():
    node = """<deterministic id="Not"><state id="f"/><state id="t"/><parents>Hose</parents>
    <resultingstates>t f</resultingstates></deterministic></nodes>"""
    assert load("xdsl", "</nodes>", node).nodes[3].probabilities.tolist() == [[0, 1], [1, 0]]


def test_rows_that_sum_nearly_to_one_are_renormalised():
    np.testing.assert_allclose(load("net", "0.5 0.3 0.2", "0.33 0.33 0.33").nodes[0].probabilities, [[1 / 3] * 3])


@pytest.mark.parametrize(
    ("form", "old", "new", "message"),
    [
        ("net", "discrete node", "decision", "decision node"),
        ("net", "discrete node", "continuous node", "continuous node"),
        ("net", "data = ( 0.9 0.1 );", "model_data = ( NoisyOR (a, 0.1) );", "noisy-or"),
        ("xdsl", "</nodes>", '<noisymax id="N"/></nodes>', "noisy-max"),
        ("xdsl", "</nodes>", '</nodes><extensions><genie app="aGrUM 3.3.1"/></extensions>', "aGrUM"),
        ("xmlbif", '"nature"', '"utility"', "utility node"),
        ("xmlbif", "<!ELEMENT", '<!ENTITY a "b"> <!ELEMENT', "entities"),
        ("dsc", "(0, 0) :", "function : max; (0, 0) :", "noisy-max"),
        ("bif", "0.5, 0.3, 0.2", "0.5, 0.3, 0.1", "sums to 0.9"),
        ("bif", "0.5, 0.3, 0.2", "0.5, 0.5", "2 probabilities where 3"),
        ("bif", "default 0.65, 0.35;", "", "lacks a row"),
        ("bif", "(some, on)", "(lots, on)", "does not name one state"),
        ("bif", "( Hose ) { table", "( Hose | Wet ) { default", "cycle"),
        ("bif", "probability ( Hose ) { table 0.9, 0.1; }", "", "no probability table"),
        ("bif", "variable Hose {", "variable Hose", "line 4"),
    ],
)
def test_what_cannot_be_read_is_refused_by_name(form, old, new, message):
    with pytest.raises(fdrcore.InputError, match=message):
        load(form, old, new)


DSC_BODY = """
node A { name: "First"; type: discrete[2] = { "no", "yes" }; }
node B { type : discrete [ 2 ] = { "no", "yes" }; }
probability(A) { 0.4, 0.6; }
probability(B | A) { (0): 0.9, 0.1; (1): 0.2, 0.8; }
"""


@pytest.mark.parametrize("header", ["", 'belief network "x"', 'diagnostic network "x"'])
def test_dsc_with_any_header_or_none(header):
    network = fdrcore.load_network((header + DSC_BODY).encode())
    assert network.arcs == (("A", "B"),)
    assert network.sample(5000).B.eq("yes").mean() == pytest.approx(0.4 * 0.1 + 0.6 * 0.8, abs=0.03)


@pytest.mark.parametrize(("low", "high"), [("very low", "quite high"), ("(0,5]", "(5,10]"), ("[0,5)", "[5,Inf)")])
def test_bif_states_as_bnlearn_writes_them(low, high):
    text = f"""network unknown {{ }}
        variable A {{ type discrete [ 2 ] {{ {low}, {high} }}; }}
        variable B {{ type discrete [ 2 ] {{ {low}, {high} }}; }}
        variable C {{ type discrete [ 2 ] {{ same other }}; }}
        probability ( A ) {{ table 0.5, 0.5; }}
        probability ( B ) {{ table 0.5, 0.5; }}
        probability ( C | A, B ) {{ ({low}, {low}) 1, 0; ({high}, {high}) 1, 0; default 0, 1; }}"""
    table = fdrcore.load_network(text.encode()).sample(50)
    assert table.A.cat.categories.tolist() == [low, high]
    assert (table.A == table.B).equals(table.C == "same")


def test_a_compressed_upload_is_known_for_a_network():
    assert Recipe.of_upload("a.gz", gzip.compress(DSC_BODY.encode())).network.arcs == (("A", "B"),)
