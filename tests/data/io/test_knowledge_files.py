import pytest

import fdrcore
from fdrcore import Knowledge
from fdrcore.data.io.knowledge_files import write_knowledge
from tests.data.tables import CLEAN, notes_on

TETRAD = b"""/knowledge
addtemporal
1* age city
2  smoker "net income"

forbiddirect
age smoker
requiredirect
city smoker"""


def test_tetrads_format():
    tiers = [["age", "city"], ["smoker", "net income"]]
    assert fdrcore.read_knowledge(TETRAD) == Knowledge([("age", "smoker")], [("city", "smoker")], tiers, [0])


def test_groups_and_tiers_that_may_cause_only_the_next():
    knowledge = fdrcore.read_knowledge(b"addtemporal\n1- a\n2 b\n3 c\nrequiredgroup\na b\nd")
    assert (knowledge.forbidden, knowledge.required) == ({("a", "c")}, {("a", "d"), ("b", "d")})


@pytest.mark.parametrize(
    "text",
    ["from,to\na,b\nb,c d", '"","to","from"\n"1","b","a"\n"2","c d","b"', '"from" "to"\n"1" "a" "b"\n"2" "b" "c d"'],
)
def test_a_list_of_arcs_is_what_its_name_or_the_user_says(tmp_path, text):
    arcs = [("a", "b"), ("b", "c d")]
    for name, expected in (("blacklist.csv", Knowledge(forbidden=arcs)), ("my_wl.csv", Knowledge(required=arcs))):
        (tmp_path / name).write_text(text)
        assert fdrcore.read_knowledge(tmp_path / name) == expected
    assert fdrcore.read_knowledge(tmp_path / "blacklist.csv", arcs="required") == Knowledge(required=arcs)
    with pytest.raises(fdrcore.InputError, match="forbidden or required"):
        fdrcore.read_knowledge(text.encode())


def test_what_is_written_reads_back():
    knowledge = Knowledge([('say "hi"', "a,b")], [("//x", "two words")], [["é"], ["1", "x;y"]], [1])
    assert fdrcore.read_knowledge(write_knowledge(knowledge).encode()) == knowledge


def test_names_are_matched_to_the_table_and_unknown_ones_are_named():
    data = fdrcore.prepare(CLEAN, knowledge=b"addtemporal\n1 AGE height\n2 s* income")
    assert data.knowledge.tiers == (("age",), ("smoker", "income"))
    assert "height" in notes_on(data, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("age,city", "Line 1"),
        ("forbiddirect\nage city smoker", "Line 2"),
        ("addtemporal\nage city", "number of a tier"),
        ("forbiddirect\nx y", "no such columns"),
        ("forbiddirect\nage city\nrequiredirect\nage city", "both required and forbidden"),
        ("addtemporal\n1 age\n2 age", "tiers 1 and 2"),
        ("addtemporal\n1 age\n2 city\nrequiredirect\ncity age", "against the tiers"),
    ],
)
def test_bad_knowledge(text, message):
    with pytest.raises(fdrcore.InputError, match=message):
        fdrcore.prepare(CLEAN, knowledge=text.encode())


def test_emptying_a_tier_renumbers_the_closed_ones():
    knowledge = Knowledge().with_tier(0, ["a"]).with_tier(1, ["b", "c"], closed=True)
    assert knowledge.with_tier(0, []) == Knowledge(tiers=[["b", "c"]], closed_tiers=[0])
