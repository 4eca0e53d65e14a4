"""XMLBIF, and GeNIe's XDSL."""

from xml.etree.ElementTree import Element, ParseError, fromstring

from fdrcore.errors import InputError
from fdrcore.networks.formats.declarations import Family, Variables, numbers_in, unsupported
from fdrcore.networks.network import Network

XDSL_FEATURES = {
    "noisymax": "a noisy-max table",
    "noisyadder": "a noisy-adder table",
    "decision": "a decision node",
    "utility": "a utility node",
    "mau": "a utility node",
    "equation": "an equation",
}


def xml_root(text: str) -> Element:
    if "<!ENTITY" in text:  # entities can expand without bound, and no network editor writes them
        raise InputError("The file defines XML entities, which fdrcore does not read. Export it again.")
    try:
        return fromstring(text.lstrip())
    except (ParseError, ValueError) as error:
        raise InputError(f"This is not valid XML ({error}). Check that it is complete, or export it again.") from None


def read_xml(text: str) -> Network:
    root = xml_root(text)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2].lower()
        element.attrib = {key.lower(): value for key, value in element.attrib.items()}
    return _read_xdsl(root) if root.tag == "smile" else _read_xmlbif(root)


def _texts(element: Element, *tags: str) -> list[str]:
    return [(child.text or "").strip() for child in element if child.tag in tags]


def _text(element: Element, tag: str) -> str:
    return " ".join(_texts(element, tag))


def _read_xmlbif(root: Element) -> Network:
    declared = []
    for variable in root.iter("variable"):
        name, kind = _text(variable, "name"), variable.get("type", "nature").lower()
        if kind not in ("nature", "chance", "discrete"):
            raise unsupported(f"a {kind} node", name)
        declared.append((name, _texts(variable, "outcome", "value")))
    variables = Variables(declared)
    if any(table.tag == "probability" and _texts(table, "given") for table in root.iter()):
        raise InputError("This is XMLBIF 0.2, whose tables have another order. Export it again as version 0.3.")
    return variables.assemble(
        [
            Family(child := _text(table, "for"), _texts(table, "given"), numbers_in(_text(table, "table"), child))
            for table in root.iter("definition")
        ]
    )


def _read_xdsl(root: Element) -> Network:
    nodes = root.findall("nodes/*")
    by_agrum = any(part.get("app", "").startswith("aGrUM") for part in root.iter("genie"))
    if by_agrum and any(len(_text(node, "parents").split()) > 1 for node in nodes):
        raise InputError("aGrUM orders the tables of an XDSL file differently from GeNIe. Save the network as BIF.")
    for node in nodes:
        if node.tag not in ("cpt", "deterministic"):
            raise unsupported(XDSL_FEATURES.get(node.tag, f"the node type {node.tag!r}"), node.get("id", ""))
        if node.get("dynamic"):
            raise unsupported("a temporal plate", node.get("id", ""))
    variables = Variables(
        [(node.get("id", ""), [state.get("id", "") for state in node.findall("state")]) for node in nodes]
    )
    return variables.assemble([_xdsl_family(node, variables) for node in nodes])


def _xdsl_family(node: Element, variables: Variables) -> Family:
    child, parents = node.get("id", ""), _text(node, "parents").split()
    if node.tag == "cpt":
        return Family(child, parents, numbers_in(_text(node, "probabilities"), child))
    table, states = variables.blank_table(child, parents), variables.states(child)
    results = _text(node, "resultingstates").split()
    if len(results) != len(table) or not set(results) <= set(states):
        raise InputError(f"{child!r} needs one of its states for each combination of its parents. Check its table.")
    table[:] = 0
    table[range(len(table)), [states.index(result) for result in results]] = 1
    return Family(child, parents, table)
