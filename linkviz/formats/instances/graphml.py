"""GraphML: a node is a variable, and an edge is a block of two."""

import re
from xml.etree.ElementTree import ParseError

from linkviz import limits
from linkviz.errors import InputError
from linkviz.formats.instances.format import Format, Source
from linkviz.formats.text import checked_name
from linkviz.problem.block import Block
from linkviz.problem.model import Problem


def _read(source: Source) -> Problem:
    import networkx as nx

    limits.require(source.text.count("<node"), limits.VARIABLES, "variables")
    if "<!ENTITY" in source.text:
        raise InputError("GraphML with XML entities is not read.")
    try:
        graph = nx.parse_graphml(source.text.lstrip())
        nodes = list(graph)
        if set(nodes) == {str(number + 1) for number in range(len(nodes))}:
            nodes.sort(key=int)
        numbers = {node: number for number, node in enumerate(nodes)}
        blocks = tuple(
            Block(
                (numbers[one], numbers[other]),
                source.function.rstrip("0123456789"),
                (),
                float(weight),
            )
            for one, other, weight in graph.edges(data="weight", default=1)
            if one != other
        )
    except (ParseError, nx.NetworkXError, KeyError, ValueError, TypeError, AttributeError) as error:
        raise InputError(f"It is not valid GraphML: {error}.") from error
    labels = (
        str(graph.nodes[node].get("label", graph.nodes[node].get("name", node))) for node in nodes
    )
    names = tuple(
        "" if re.fullmatch(rf"n?\d+|s{number + 1}", label) else checked_name(label)
        for number, label in enumerate(labels)
    )
    return Problem(len(nodes), blocks, names if any(names) else ())


GRAPHML = Format(
    "GraphML",
    "the sum of a block on each edge",
    lambda source: "<graphml" in source.text[:4096],
    _read,
)
