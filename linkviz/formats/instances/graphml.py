"""GraphML, with groups: a node that holds a graph is no variable, but the nodes within it are."""

from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

from linkviz.formats.instances.format import Format, Source, marked_if
from linkviz.formats.instances.graph import Edge, graph_problem, node_numbers
from linkviz.formats.text import is_number, with_decimal_point
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError


class _Key(NamedTuple):
    """A declared attribute of nodes or edges."""

    id: str
    default: str


def _read(source: Source) -> Problem:
    labels, edges = graphml_graph(source.text)
    numbers = sorted(node_numbers(labels).values())
    numbered = bool(numbers) and numbers[0] <= 1 and numbers[-1] - numbers[0] < len(numbers)
    return graph_problem(labels, edges, source.function, numbered)


def graph_xml(text: str, dialect: str) -> Element:
    limits.require(text.count("<node "), 2 * limits.VARIABLES, "nodes and groups")
    limits.require(text.count("<edge "), limits.BLOCKS, "edges")
    if "<!ENTITY" in text:
        raise InputError(f"{dialect} with XML entities is not read.")
    try:
        return fromstring(text.lstrip())
    except (ParseError, ValueError) as error:
        raise InputError(f"It is not valid {dialect}: {error}.") from error


def graphml_graph(text: str) -> tuple[dict[str, str], list[Edge]]:
    """The label of each node by its id, and the edges."""
    root = graph_xml(text, "GraphML")
    if (graphs := len(root.findall("{*}graph"))) != 1:
        raise InputError(f"It holds {graphs} graphs, and a problem is one.")
    if root.find(".//{*}hyperedge") is not None:
        raise InputError("It has hyperedges, which are not read. Write them as a list of blocks.")
    labels, groups = _nodes(root)
    weight_keys = _keys(root, "edge", "weight")
    edges = [xml_edge(edge, _value(edge, weight_keys)) for edge in root.iterfind(".//{*}edge")]
    for edge in edges:
        for end in edge.source, edge.target:
            if end in groups:
                raise InputError(f"An edge ends at the group “{end}”. Join it to a node instead.")
            labels.setdefault(end, "")
    return labels, edges


def _keys(root: Element, owner: str, name: str) -> list[_Key]:
    """There may be several: networkx declares one for whole weights and one for the others."""
    return [
        _Key(key.get("id", ""), key.findtext("{*}default", "").strip())
        for key in root.iterfind("{*}key")
        if key.get("for", "all") in (owner, "all")
        and key.get("attr.name", key.get("id", "")).strip().lower() == name
    ]


def _value(element: Element, keys: list[_Key]) -> str:
    """The element's own value for one of the keys, or else a key's default."""
    given = {data.get("key"): (data.text or "").strip() for data in element.iterfind("{*}data")}
    values = [given.get(key.id, "") for key in keys] + [key.default for key in keys]
    return next(filter(None, values), "")


def _nodes(root: Element) -> tuple[dict[str, str], set[str]]:
    """The label of each node by its id, and the ids of the groups."""
    label_keys = _keys(root, "node", "label") + _keys(root, "node", "name")
    labels: dict[str, str] = {}
    groups: set[str] = set()
    for node in root.iterfind(".//{*}node"):
        if not (name := node.get("id")):
            raise InputError("A node has no id.")
        if name in labels or name in groups:
            raise InputError(f"Two nodes have the id “{name}”.")
        if node.find("{*}graph") is not None:
            groups.add(name)
        else:
            drawn_in_yed = node.findtext(".//{*}NodeLabel", "")
            labels[name] = _value(node, label_keys) or " ".join(drawn_in_yed.split())
    return labels, groups


def xml_edge(edge: Element, weight: str) -> Edge:
    source, target = edge.get("source"), edge.get("target")
    if not (source and target):
        raise InputError("An edge lacks its source or its target.")
    weight = with_decimal_point(weight or "1")
    if not is_number(weight.lower()) or len(weight) > 40:
        raise InputError(f"The weight “{weight[:30]}” of the edge {source}–{target} is no number.")
    return Edge(source, target, float(weight))


GRAPHML = Format(
    "GraphML",
    "a GraphML graph",
    lambda source: marked_if("<graphml" in source.head),
    _read,
    "the sum of a block on each edge",
)
