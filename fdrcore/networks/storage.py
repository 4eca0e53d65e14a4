"""The compact form in which the catalogue and saved analyses hold a network: JSON beside one array of numbers."""

import json
from io import BytesIO
from math import prod

import numpy as np

from fdrcore.networks.network import Network
from fdrcore.networks.nodes import Linear, Node, Table


def pack_network(network: Network) -> bytes:
    nodes, arrays = [], []
    for node in network.nodes:
        if isinstance(node, Table):
            array = node.probabilities
            nodes.append({"shape": array.shape, "labels": node.labels, "cuts": node.cuts, "ordered": node.ordered})
        else:
            array = np.column_stack([node.intercepts, node.deviations, node.weights])
            nodes.append({"shape": array.shape})
        arrays.append(array.ravel())
    structure = {"names": network.names, "parents": network.parents, "missing": network.missing, "nodes": nodes}
    structure |= {} if network.rows == "independent" else {"rows": network.rows}
    file = BytesIO()
    np.savez_compressed(file, structure=json.dumps(structure).encode(), parameters=np.concatenate(arrays))
    return file.getvalue()


def unpack_network(content: bytes) -> Network:
    with np.load(BytesIO(content), allow_pickle=False) as file:
        structure, parameters = json.loads(file["structure"].item()), file["parameters"]
    ends = np.cumsum([prod(node["shape"]) for node in structure["nodes"]])
    nodes: list[Node] = []
    for node, flat in zip(structure["nodes"], np.split(parameters, ends[:-1]), strict=True):
        array = flat.reshape(node["shape"])
        if "labels" in node:
            nodes.append(Table(tuple(node["labels"]), array, tuple(map(tuple, node["cuts"])), node["ordered"]))
        else:
            nodes.append(Linear(intercepts=array[:, 0], deviations=array[:, 1], weights=array[:, 2:]))
    parents = tuple(map(tuple, structure["parents"]))
    rows = structure.get("rows", "independent")
    return Network(tuple(structure["names"]), parents, tuple(nodes), tuple(structure["missing"]), rows)
