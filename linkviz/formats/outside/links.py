"""Links and groups, from rows that name their variables."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from linkviz.formats.outside.request import Found, Request
from linkviz.formats.outside.sizes import Budget
from linkviz.formats.outside.variables import Convention, Variables, identify, phrase
from linkviz.formats.text import Line
from linkviz.methods.outside_result import Snapshot
from linkviz.runtime import limits
from linkviz.runtime.arrays import as_links, link_keys, links_of_keys

_TREE = re.compile(r"\s*[\[(][\[\]()\d,\s]*")
_BRANCH = re.compile(r"\d\s*,\s*[\[(]|[\])]\s*,\s*\d")  # a variable beside a list
_TREE_CHARACTERS = 50 * limits.VARIABLES  # enough for each variable, its brackets and spaces


def mentions_in(rows: Iterable[Line]) -> dict[str, int]:
    mentions: dict[str, int] = {}
    for row in rows:
        for word in row.fields:
            mentions.setdefault(word, row.number)
        # Labels and numbers may write each variable in a few ways.
        limits.require(len(mentions), 4 * limits.VARIABLES, "or more names of variables")
    return mentions


def tree_rows(text: str) -> list[Line]:
    """The groups within a tree such as [[0, 1], [2, [3, 4]]]. Plain lists of lists are none."""
    if not (_BRANCH.search(text, 0, _TREE_CHARACTERS) and _TREE.fullmatch(text)):
        return []
    if len(text) > _TREE_CHARACTERS or len(set(leaves := re.findall(r"\d+", text))) < len(leaves):
        return []  # such as strings, each with its fitness
    budget, rows, starts, seen = Budget(), [], [], 0
    for mark in re.findall(r"\d+|[][()]", text):
        if mark in "[(":
            starts.append(seen)
        elif mark not in "])":
            seen += 1
        elif not starts:
            return []
        elif (start := starts.pop()) < seen and starts:  # the outermost list only holds the others
            budget.spend(members=seen - start)
            rows.append(Line(0, leaves[start:seen]))
    return [] if starts else rows


def found_links(
    ends: Sequence[Sequence[str]],
    weights: Sequence[float] | None,
    variables: Variables,
    what: str,
    reason: str = "",
) -> Found:
    """A link that is listed twice, as in both directions, keeps its larger weight."""
    pairs = as_links([variables.by_word[end] for pair in ends for end in pair])
    is_link = pairs[:, 0] != pairs[:, 1]
    keys, places = np.unique(link_keys(pairs[is_link]), return_inverse=True)
    largest, remark = None, ""
    if weights is not None:
        given = np.array(weights, np.float64)[is_link]
        np.maximum.at(largest := np.full(len(keys), -np.inf), places, given)
        if not np.allclose(largest[places], given, atol=0):
            remark = "with the larger weight where a link has two"
    snapshot = Snapshot(links=links_of_keys(keys), link_weights=largest)
    taken_as = phrase(f"{what} {variables.how}".strip(), remark) + reason
    return Found(
        (snapshot,), variables.size, variables.names, taken_as, "links", variables.counting
    )


def found_groups(
    rows: list[Line], request: Request, convention: Convention | None = None, reason: str = ""
) -> Found:
    limits.require(len(rows), limits.BLOCKS, "groups")
    rows = [row for row in rows if row.fields]
    variables = identify(mentions_in(rows), request, convention)
    groups = []
    for row in rows:
        groups.append(group := sorted(variables.by_word[word] for word in row.fields))
        if len(set(group)) < len(group):
            row.fail("this group has a variable twice.")
    used = set(variables.by_word.values())
    remark = ""
    if max(used, default=0) + 1 == len(used) < variables.size:
        # A linkage tree lists each of its variables alone, and so tells its size.
        if len({group[0] for group in groups if len(group) == 1}) == len(used):
            request.require_size(len(used), "The groups are")
        remark = f"with only the first {len(used):,} of the {variables.size:,} variables"
    taken_as = phrase(f"groups {variables.how}".strip(), remark) + reason
    snapshots = (Snapshot(groups=groups),)
    return Found(snapshots, variables.size, variables.names, taken_as, "groups", variables.counting)
