"""ID3 on packed bits.

A node is a list of entries sorted by class. An entry is a class, a word of the population and
the mask of the strings in that word that have the class. Counting a class's ones for every
variable is then one AND and one popcount per entry, in a loop that the compiler vectorises.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numba.extending import intrinsic

from linkviz.arrays import Flags, Floats, Ints, Words
from linkviz.detectors.compiled import compiled
from linkviz.detectors.tree import LEAF, TIE

_CLASS, _WORD, _MASK = 0, 1, 2  # the columns of an entry


@lru_cache(maxsize=4)
def x_log_x(largest: int) -> Floats:
    counts = np.arange(largest + 1.0)
    table: Floats = counts * np.log2(np.maximum(counts, 1))
    return table


@intrinsic  # type: ignore[untyped-decorator]
def _popcount(context: Any, word: Any = None) -> Any:
    return word(word), lambda _context, builder, _signature, values: builder.ctpop(values[0])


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
    counts = np.empty((2, variables), np.uint64)
    impurity = np.empty(variables)
    size = 0
    for tree in range(len(roots)):
        waiting[0], waiting[1] = 0, _root_entries(classes[tree], entries, spare)
        depth, size = 1, 0
        while depth:
            start, end = waiting[depth - 1], waiting[depth]
            if size == 0:
                variable = roots[tree]
            elif start == end or entries[start, _CLASS] == entries[end - 1, _CLASS]:
                variable = LEAF
            else:
                variable = _best(columns, entries, start, end, candidates, xlogx, counts, impurity)
            nodes[size] = variable
            size += 1
            if variable == LEAF:
                depth -= 1
            else:
                tested[tree, variable] = size > 1
                waiting[depth], waiting[depth + 1] = _split(
                    columns, entries, start, end, variable, spare
                )
                depth += 1
    return tested, nodes[:size]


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
        own = spare[entry, _CLASS]
        for field in range(3):
            entries[starts[own], field] = spare[entry, field]
        starts[own] += 1
    return made


@compiled
def _best(
    columns: Words,
    entries: Words,
    start: int,
    end: int,
    candidates: Flags,
    xlogx: Floats,
    counts: Words,
    impurity: Floats,
) -> int:
    """The lowest-numbered variable with the highest gain, or LEAF if none varies."""
    variables = columns.shape[1]
    for v in range(variables):
        counts[0, v] = counts[1, v] = 0  # ones in the class at hand, and in the node
        impurity[v] = 0.0  # strings × entropy left after the split
    strings = np.uint64(0)
    at = start
    while at < end:
        label, size = entries[at, _CLASS], np.uint64(0)
        while at < end and entries[at, _CLASS] == label:
            word, mask = entries[at, _WORD], entries[at, _MASK]
            size += _popcount(mask)
            for v in range(variables):
                counts[0, v] += _popcount(columns[word, v] & mask)
            at += 1
        if size > 1:
            for v in range(variables):
                impurity[v] -= xlogx[counts[0, v]] + xlogx[size - counts[0, v]]
        for v in range(variables):
            counts[1, v] += counts[0, v]
            counts[0, v] = 0
        strings += size
    best, least, tie = LEAF, np.inf, TIE * strings
    for v in range(variables):
        ones = counts[1, v]
        left = impurity[v] + xlogx[ones] + xlogx[strings - ones]
        if left < least and candidates[v] and 0 < ones < strings:
            best, least = v, left - tie
    return best


@compiled
def _split(
    columns: Words, entries: Words, start: int, end: int, variable: int, spare: Words
) -> tuple[np.int64, np.int64]:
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
