"""ID3 on packed bits.

A node is a list of entries sorted by class. An entry is a class, a word of the population and
the mask of the strings in that word that have the class. Counting a class's ones for every
variable is then one AND and one popcount per entry, in a loop that the compiler vectorises.

Where classes are few, each waiting node keeps those counts, its tally. A split then counts only its
0 branch, and subtracts that to get the other.
"""

from functools import lru_cache
from typing import Any

import numpy as np

from linkviz.methods.evidence.decision_tree import LEAF, TIE
from linkviz.runtime.arrays import Flags, Floats, Ints, Words
from linkviz.runtime.compiled import compiled, popcount

_CLASS, _WORD, _MASK = 0, 1, 2  # the columns of an entry
_TALLIED_CLASSES, _TALLIED_DEPTH = 12, 12


@lru_cache(maxsize=4)
def x_log_x(largest: int) -> Floats:
    counts = np.arange(largest + 1.0)
    table: Floats = counts * np.log2(np.maximum(counts, 1))
    return table


@compiled
def grow_trees(
    columns: Words, roots: Ints, classes: Ints, candidates: Flags, xlogx: Floats
) -> tuple[Flags, Ints]:
    """One tree for each root and its row of `classes`.

    Returns which variables each tree tests below its root, and the last tree's nodes in
    preorder: the variable tested or LEAF, the 0 branch first.
    """
    strings, variables = classes.shape[1], columns.shape[1]
    tested = np.zeros((len(roots), variables), np.bool_)
    nodes = np.empty(2 * strings + 1, np.int64)
    entries = np.empty((strings + 1, 3), np.uint64)
    spare = np.empty((strings + 1, 3), np.uint64)
    waiting = np.empty(strings + 3, np.int64)  # nodes are a stack; these are their first entries
    # By place on the stack and class: each variable's ones, and last the number of strings.
    tallies = np.empty((_TALLIED_DEPTH + 1, _TALLIED_CLASSES, variables + 1), np.uint64)
    sums, impurity = np.empty(variables, np.uint64), np.empty(variables)
    size = 0
    for tree in range(len(roots)):
        waiting[0], waiting[1] = 0, _root_entries(classes[tree], entries, spare)
        top, size = 0, 0
        tallied = _TALLIED_DEPTH if entries[waiting[1] - 1, _CLASS] < _TALLIED_CLASSES else 0
        at = 0 if tallied else waiting[1]
        while at < waiting[1]:
            at = _count(columns, entries, at, waiting[1], tallies[0, entries[at, _CLASS]])
        while top >= 0:
            start, end = waiting[top], waiting[top + 1]
            if size == 0:
                variable = roots[tree]
            elif _is_pure(entries, start, end):
                variable = LEAF
            else:
                tally = tallies[min(top, tallied)]
                node = entries[start:end]
                variable = _best(
                    columns, node, candidates, xlogx, tally, top < tallied, sums, impurity
                )
            nodes[size] = variable
            size += 1
            if variable == LEAF:
                top -= 1
                continue
            tested[tree, variable] = size > 1
            middle, end = _split(columns, entries, start, end, variable, spare)
            waiting[top + 1], waiting[top + 2] = middle, end
            if top < tallied and not (
                _is_pure(entries, start, middle) and _is_pure(entries, middle, end)
            ):
                _divide(columns, entries[middle:end], tallies[top], tallies[top + 1])
            top += 1
    return tested, nodes[:size]


@compiled
def _is_pure(entries: Words, start: int, end: int) -> bool:
    return bool(start == end or entries[start, _CLASS] == entries[end - 1, _CLASS])


@compiled
def _root_entries(classes: Ints, entries: Words, spare: Words) -> int:
    """Fill `entries` with the whole population, and return how many there are."""
    class_count = 0
    for s in range(len(classes)):
        class_count = max(class_count, classes[s] + 1)
    masks = np.zeros(class_count, np.uint64)
    starts = np.zeros(class_count + 1, np.int64)
    made = 0
    for first in range(0, len(classes), 64):
        word = classes[first : first + 64]
        for bit in range(len(word)):
            masks[word[bit]] |= np.uint64(1) << np.uint64(bit)
        for at in range(min(class_count, len(word))):
            label = at if class_count <= len(word) else word[at]
            if masks[label]:
                spare[made, _CLASS], spare[made, _WORD] = label, first >> 6
                spare[made, _MASK], masks[label] = masks[label], 0
                starts[label + 1] += 1
                made += 1
    for label in range(class_count):
        starts[label + 1] += starts[label]
    for entry in range(made):
        label = spare[entry, _CLASS]
        for field in range(3):
            entries[starts[label], field] = spare[entry, field]
        starts[label] += 1
    return made


@compiled
def _count(columns: Words, entries: Words, at: int, end: int, ones: Words) -> int:
    """Tally the class that starts at an entry. Returns where the next class starts."""
    variables, label, size = columns.shape[1], entries[at, _CLASS], np.uint64(0)
    for v in range(variables):
        ones[v] = 0
    # Four at a time, because updating the counts costs as much as counting.
    while at + 3 < end and entries[at + 3, _CLASS] == label:
        w0, w1 = entries[at, _WORD], entries[at + 1, _WORD]
        w2, w3 = entries[at + 2, _WORD], entries[at + 3, _WORD]
        m0, m1 = entries[at, _MASK], entries[at + 1, _MASK]
        m2, m3 = entries[at + 2, _MASK], entries[at + 3, _MASK]
        size += popcount(m0) + popcount(m1) + popcount(m2) + popcount(m3)
        for v in range(variables):
            first = popcount(columns[w0, v] & m0) + popcount(columns[w1, v] & m1)
            ones[v] += first + popcount(columns[w2, v] & m2) + popcount(columns[w3, v] & m3)
        at += 4
    while at < end and entries[at, _CLASS] == label:
        word, mask = entries[at, _WORD], entries[at, _MASK]
        size += popcount(mask)
        for v in range(variables):
            ones[v] += popcount(columns[word, v] & mask)
        at += 1
    ones[variables] = size
    return at


@compiled
def _divide(columns: Words, branch: Words, tally: Words, branch_tally: Words) -> None:
    """Move the part of a node's tally that belongs to one branch into a tally of its own."""
    at = 0
    while at < len(branch):
        label, first, size = branch[at, _CLASS], at, np.uint64(0)
        while at < len(branch) and branch[at, _CLASS] == label:
            size += popcount(branch[at, _MASK])
            at += 1
        if size == tally[label, -1]:  # the whole class went this way
            for v in range(tally.shape[1]):
                branch_tally[label, v] = tally[label, v]
        else:
            _count(columns, branch, first, at, branch_tally[label])
            for v in range(tally.shape[1]):
                tally[label, v] -= branch_tally[label, v]


@compiled
def _best(
    columns: Words,
    node: Words,
    candidates: Flags,
    xlogx: Floats,
    tally: Words,
    is_tallied: bool,
    sums: Words,
    impurity: Floats,
) -> int:
    """The lowest-numbered variable with the highest gain, or LEAF if none varies."""
    variables = columns.shape[1]
    for v in range(variables):
        sums[v] = 0  # the ones in the whole node
        impurity[v] = 0.0  # strings × entropy left after the split
    strings, at, row = np.uint64(0), 0, np.uint64(0)
    while at < len(node):
        if is_tallied:
            row = node[at, _CLASS]
            while at < len(node) and node[at, _CLASS] == row:
                at += 1
        else:
            at = _count(columns, node, at, len(node), tally[row])
        size = tally[row, variables]
        if size > 1:
            for v in range(variables):
                impurity[v] -= xlogx[tally[row, v]] + xlogx[size - tally[row, v]]
        for v in range(variables):
            sums[v] += tally[row, v]
        strings += size
    best, least, tie = LEAF, np.inf, TIE * strings
    for v in range(variables):
        left = impurity[v] + xlogx[sums[v]] + xlogx[strings - sums[v]]
        if left < least and candidates[v] and 0 < sums[v] < strings:
            best, least = v, left - tie
    return best


@compiled
def _split(
    columns: Words, entries: Words, start: int, end: int, variable: int, spare: Words
) -> tuple[Any, Any]:
    """Replace a node by its 1 branch and then its 0 branch. Returns where each ends."""
    ones, zeros = np.uint64(start), np.uint64(0)
    for at in range(np.uint64(start), np.uint64(end)):
        label, word, mask = entries[at, _CLASS], entries[at, _WORD], entries[at, _MASK]
        set_bits = columns[word, np.uint64(variable)] & mask
        entries[ones, _CLASS], entries[ones, _WORD], entries[ones, _MASK] = label, word, set_bits
        spare[zeros, _CLASS], spare[zeros, _WORD], spare[zeros, _MASK] = (
            label,
            word,
            mask ^ set_bits,
        )
        ones += np.uint64(set_bits != 0)
        zeros += np.uint64(set_bits != mask)
    for at in range(zeros):
        for field in range(3):
            entries[ones + at, field] = spare[at, field]
    return np.int64(ones), np.int64(ones + zeros)
