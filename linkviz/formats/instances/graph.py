"""A graph as a problem: a node is a variable, and an edge is a block of two."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from linkviz.formats.text import checked_name
from linkviz.problem.block import Block
from linkviz.problem.model import Problem
from linkviz.runtime import limits


class Edge(NamedTuple):
    source: str
    target: str
    weight: float


def node_numbers(nodes: Iterable[str]) -> dict[str, int]:
    """The number in each id, if they are all distinct numbers such as 7, n7 or s7."""
    numbers = {}
    for node in nodes:
        if not (match := re.fullmatch(r"(?:[nsx]_?)?(\d{1,9})", node, re.IGNORECASE)):
            return {}
        numbers[node] = int(match[1])
    return numbers if len(set(numbers.values())) == len(numbers) else {}


def graph_problem(
    labels: Mapping[str, str], edges: Iterable[Edge], function: str, numbered: bool
) -> Problem:
    """`labels` has every node's id, with its label or "".

    If `numbered`, an id is its variable's number, from 0 if there is a 0 and else from 1.
    Otherwise variables follow the order of `labels`, and an id serves as a name.
    """
    if numbered:
        numbers = node_numbers(labels)
        first = min(1, *numbers.values())
        variable = {node: number - first for node, number in numbers.items()}
    else:
        variable = {node: index for index, node in enumerate(labels)}
    variables = max(variable.values(), default=-1) + 1
    limits.require(variables, limits.VARIABLES, "variables")
    names = [""] * variables
    uses = Counter(labels.values())
    for node, label in labels.items():
        if label in ("", node):
            name = "" if numbered else node
        else:
            name = label if uses[label] == 1 else f"{label} ({node})"
        names[variable[node]] = "" if name == f"s{variable[node] + 1}" else checked_name(name)
    blocks = tuple(
        Block((variable[source], variable[target]), function.rstrip("0123456789"), (), weight)
        for source, target, weight in edges
        if source != target
    )
    return Problem(variables, blocks, tuple(names) if any(names) else ())
