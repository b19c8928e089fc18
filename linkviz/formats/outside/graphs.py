"""Links from GraphML, GEXF and linkviz's own report of a run."""

import msgspec

from linkviz.formats.instances.graph import Edge
from linkviz.formats.instances.graphml import graph_xml, graphml_graph, xml_edge
from linkviz.formats.outside.links import found_links
from linkviz.formats.outside.request import Found, Request
from linkviz.formats.outside.variables import Convention, by_name, identify, label_number
from linkviz.runtime.errors import InputError


def read_graphml(text: str, request: Request) -> Found:
    return _found_graph(*graphml_graph(text), request, "GraphML")


def read_gexf(text: str, request: Request) -> Found:
    root = graph_xml(text, "GEXF")
    labels = {node.get("id", ""): node.get("label", "") for node in root.iterfind(".//{*}node")}
    edges = [xml_edge(edge, edge.get("weight", "")) for edge in root.iterfind(".//{*}edge")]
    ends = {end: "" for edge in edges for end in edge[:2] if end not in labels}
    return _found_graph(labels | ends, edges, request, "GEXF")


def _found_graph(labels: dict[str, str], edges: list[Edge], request: Request, form: str) -> Found:
    request.require_kind("links", f"a {form} graph")
    # Programs renumber ids as they please, so labels come first where they tell the variables.
    words = set(labels.values())
    known = by_name(words, request.problem)
    by_label = len(words) == len(labels) and (
        len(known) == len(words) or all(label_number(word) is not None for word in words)
    )
    word_of = labels if by_label else {node: node for node in labels}
    numbers = {label_number(word) for word in word_of.values()}
    is_whole = any(numbers == set(range(first, first + len(labels))) for first in (0, 1))
    # A graph that was built from its edges lacks the unlinked variables, and has gaps.
    if is_whole or len(labels) > (request.size or len(labels)):
        request.require_size(len(labels), "The graph is")
    variables = identify(dict.fromkeys(word_of.values(), 0), request)
    if not by_label and any(label not in ("", node) for node, label in labels.items()):
        names = [""] * variables.size
        for node, label in labels.items():
            variable = variables.by_word[node]
            names[variable] = "" if label == f"s{variable + 1}" else label
        variables = variables._replace(names=tuple(names))
    is_weighted = any(edge.weight != 1 for edge in edges)
    return found_links(
        [(word_of[edge.source], word_of[edge.target]) for edge in edges],
        [edge.weight for edge in edges] if is_weighted else None,
        variables,
        f"a {'weighted ' * is_weighted}{form} graph",
    )


class _Step(msgspec.Struct):
    variable: int | None = None


class _Report(msgspec.Struct):
    links: list[tuple[int, int]]
    missed: list[tuple[int, int]] | None = None
    groups: list[list[int]] = []
    steps: list[_Step] = []


def read_report(text: str, request: Request) -> Found:
    request.require_kind("links", "the JSON of a run")
    try:
        report = msgspec.json.decode(text, type=_Report)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"It is not the whole JSON of a run: {error}.") from error
    # A report does not give its size, so every variable that it mentions counts.
    numbers = {v for part in (*report.links, *(report.missed or ()), *report.groups) for v in part}
    numbers |= {step.variable for step in report.steps if step.variable}
    mentions = dict.fromkeys(map(str, numbers), 0)
    variables = identify(mentions, request, Convention(1, "as linkviz does"))
    ends = [(str(i), str(j)) for i, j in report.links]
    return found_links(ends, None, variables, "the links of a run")
