"""ID3 on packed bits.

A node is a list of groups. A group is a class and the stretch of `members` that holds the node's
strings of that class. Adding up those strings counts the class's ones for every variable at once.

Where classes are few, each waiting node keeps those counts, its tally. A split then counts only the
smaller part of each group, and subtracts that to get the other. Bounds on the gain leave only a few
variables that need logarithms.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linkviz.methods.evidence.decision_tree import LEAF, TIE
from linkviz.runtime.arrays import Bits, Flags, Floats, Ints
from linkviz.runtime.compiled import compiled, compiled_in_place, lowest_bit
from linkviz.runtime.lanes import WIDTH, add, add_into, load, prefetch, widen, zeros

_CLASS, _START, _END = 0, 1, 2  # the columns of a group
_TALLIED_CLASSES, _TALLIED_DEPTH = 24, 12
_TILE = 8 * WIDTH  # the variables that are counted together
_HALF_TILE = _TILE // 2
_SLACK = 2e-5  # for each string: more than 32-bit floats can move a bound


@lru_cache(maxsize=4)
def x_log_x(largest: int) -> Floats:
    counts = np.arange(largest + 1.0)
    table: Floats = counts * np.log2(np.maximum(counts, 1))
    return table


@compiled
def tiles_of(bits: Bits) -> tuple[Bits, Ints]:
    """Bits by variable and string, packed by tile, string and lane in the order of `widen`.

    Also returns each variable's ones.
    """
    variables, strings = bits.shape
    tiles = np.empty((-(-variables // _TILE), strings, WIDTH), np.uint8)
    packed, totals = np.empty(strings, np.uint8), np.empty(len(tiles) * _TILE, np.int32)
    for tile in range(len(tiles)):
        for lane in range(WIDTH):
            for s in range(strings):
                packed[s] = 0
            for bit in range(8):
                v = tile * _TILE + bit * WIDTH + lane
                for s in range(strings if v < variables else 0):
                    packed[s] |= np.uint8(1 << bit) if bits[v, s] else np.uint8(0)
            for s in range(strings):
                tiles[tile, s, lane] = packed[s]
    everyone = np.empty(strings, np.uint32)
    for s in range(strings):
        everyone[s] = s
    _count(tiles, everyone, totals)
    return tiles, totals


@compiled
def grow_trees(
    bits: Bits,
    tiles: Bits,
    totals: Ints,
    roots: Ints,
    classes: Ints,
    candidates: Flags,
    xlogx: Floats,
) -> tuple[Flags, Ints]:
    """One tree for each root and its row of `classes`.

    Returns which variables each tree tests below its root, and the last tree's nodes in
    preorder: the variable tested or LEAF, the 0 branch first.
    """
    variables, strings = bits.shape
    tested = np.zeros((len(roots), variables), np.bool_)
    nodes = np.empty(2 * strings + 1, np.int64)
    members, spare = np.empty(strings, np.uint32), np.empty(strings, np.uint32)
    groups = np.empty((2 * strings + 1, 3), np.int64)
    waiting = np.empty(strings + 3, np.int64)  # nodes are a stack; these are their first groups
    # Each variable's ones, by place on the stack and class.
    tallies = np.empty((_TALLIED_DEPTH + 1, _TALLIED_CLASSES, len(totals)), np.int32)
    width = -(-variables // WIDTH) * WIDTH
    sums, spread = np.empty(width, np.int32), np.empty(width, np.float32)
    chosen, impurity = np.empty(width, np.uint32), np.empty(width)
    room = members, spare, groups, waiting, tallies, sums, spread, chosen, impurity
    size = 0
    for tree in range(len(roots)):
        size = _grow(
            bits, tiles, totals, roots[tree], classes[tree], candidates, xlogx, room, nodes
        )
        for node in range(1, size):
            if nodes[node] != LEAF:
                tested[tree, nodes[node]] = True
    return tested, nodes[:size]


@compiled_in_place
def _grow(
    bits: Bits,
    tiles: Bits,
    totals: Ints,
    root: int,
    classes: Ints,
    candidates: Flags,
    xlogx: Floats,
    room: tuple[Any, ...],
    nodes: Ints,
) -> int:
    """Fill `nodes` with one tree, and return how many there are."""
    members, spare, groups, waiting, tallies, sums, spread, chosen, impurity = room
    waiting[0], waiting[1] = 0, _sort_by_class(classes, members, spare, groups)
    tallied = _TALLIED_DEPTH if waiting[1] <= _TALLIED_CLASSES else 0
    if tallied:
        _tally_root(tiles, totals[: len(sums)], members, groups[: waiting[1]], tallies[0])
    top = size = 0
    while top >= 0:
        first, is_tallied, tally = waiting[top], top < tallied, tallies[min(top, tallied)]
        node = groups[first : waiting[top + 1]]
        if size == 0:
            variable = root
        elif len(node) < 2:
            variable = LEAF
        else:
            listed = chosen[: _shortlist(node, tally, is_tallied, candidates, sums, spread, chosen)]
            variable = _best(tiles, members, node, tally, is_tallied, listed, xlogx, sums, impurity)
        nodes[size] = variable
        size += 1
        if variable == LEAF:
            top -= 1
            continue
        counts = tally[: len(tally) if is_tallied else 0, variable]
        ones, noughts = _split(bits[variable], counts, members, spare, groups[first:], len(node))
        waiting[top + 1], waiting[top + 2] = first + ones, first + ones + noughts
        if is_tallied and max(ones, noughts) > 1:
            branches = groups[first : waiting[top + 2]]
            _divide(tiles, members, branches, ones, tallies[top:], len(sums))
        top += 1
    return size


@compiled_in_place
def _sort_by_class(classes: Ints, members: Ints, places: Ints, groups: Ints) -> int:
    """Make the whole population a node, and return how many groups it has."""
    class_count = np.uint32(0)
    for s in range(len(classes)):
        class_count = max(class_count, classes[s])
    for label in range(class_count + 1):
        groups[label, _CLASS], groups[label, _END] = label, 0
    for s in range(len(classes)):
        own = classes[s]
        place = groups[own, _END]
        places[s], groups[own, _END] = place, place + 1
    start = 0
    for label in range(class_count + 1):
        groups[label, _START] = start
        start = groups[label, _END] = start + groups[label, _END]
    for s in range(len(classes)):
        members[np.uint32(groups[classes[s], _START] + places[s])] = s
    return int(class_count + 1)


@compiled_in_place
def _tally_root(tiles: Bits, totals: Ints, members: Ints, root: Ints, tally: Ints) -> None:
    """The largest class has the ones that the others leave."""
    largest = 0
    for label in range(len(root)):
        if root[label, _END] - root[label, _START] > root[largest, _END] - root[largest, _START]:
            largest = label
    rest = tally[largest]
    for v in range(len(totals)):
        rest[v] = totals[v]
    for label in range(len(root)):
        if label != largest:
            _count(tiles, members[root[label, _START] : root[label, _END]], tally[label])
            for v in range(len(totals)):
                rest[v] -= tally[label, v]


@compiled_in_place
def _count(tiles: Bits, strings: Ints, ones: Ints) -> None:
    """Each variable's ones. Counters of 2, 4 and 8 bits hold 3, 15 and 255 strings."""

    def row(tile: int, at: int) -> Any:
        string = np.int64(strings[np.uint64(at)])
        prefetch(tiles, (tile + 1, string, 0))
        return widen(load(tiles, (tile, string, 0)), 1)

    for tile in range(len(tiles)):
        for v in range(_TILE):
            ones[np.uint64(tile * _TILE) + np.uint64(v)] = 0
        at = 0
        while at < len(strings):
            wide, wide_end = zeros(_TILE), min(at + 255, len(strings))
            while at < wide_end:
                narrow, end = zeros(_HALF_TILE), min(at + 15, wide_end)
                while at + 2 < end:
                    three = add(add(row(tile, at), row(tile, at + 1)), row(tile, at + 2))
                    narrow, at = add(narrow, widen(three, 2)), at + 3
                while at < end:
                    narrow, at = add(narrow, widen(row(tile, at), 2)), at + 1
                wide = add(wide, widen(narrow, 4))
            add_into(ones, (tile * _TILE,), wide)


@compiled_in_place
def _split(
    bits: Bits, counts: Ints, members: Ints, spare: Ints, groups: Ints, size: int
) -> tuple[int, int]:
    """Replace the node in the first groups by its 1 branch and then its 0 branch.

    Returns how many groups each has. `counts` has each class's ones, or is empty with no tally.
    """
    ones = noughts = 0
    for at in range(size):
        label, start, end = groups[at, _CLASS], groups[at, _START], groups[at, _END]
        kept, moved = np.uint64(start), np.uint64(0)
        is_whole = len(counts) > 0 and (counts[label] == 0 or counts[label] == end - start)
        if is_whole:
            kept += np.uint64(counts[label])
        for place in range(np.uint64(start), np.uint64(start if is_whole else end)):
            string = members[kept] = spare[moved] = members[place]
            bit = np.uint64(bits[string])
            kept, moved = kept + bit, moved + (bit ^ np.uint64(1))
        for place in range(moved):
            members[kept + place] = spare[place]
        middle, to = np.int64(kept), size + noughts
        groups[ones, _CLASS], groups[ones, _START], groups[ones, _END] = label, start, middle
        groups[to, _CLASS], groups[to, _START], groups[to, _END] = label, middle, end
        ones, noughts = ones + (middle > start), noughts + (end > middle)
    for at in range(noughts):
        for field in range(3):
            groups[ones + at, field] = groups[size + at, field]
    return ones, noughts


@compiled_in_place
def _divide(tiles: Bits, members: Ints, groups: Ints, ones: int, tallies: Ints, width: int) -> None:
    """Move the 0 branch's part of the first tally into the second. `ones` groups stay behind."""
    other = 0
    for at in range(ones, len(groups)):
        label, middle, end = groups[at, _CLASS], groups[at, _START], groups[at, _END]
        while other < ones - 1 and groups[other, _CLASS] < label:
            other += 1
        start = groups[other, _START] if ones and groups[other, _CLASS] == label else middle
        staying, moving = tallies[0, label], tallies[1, label]
        if end - middle <= middle - start:
            _count(tiles, members[middle:end], moving)
            for v in range(width):
                staying[v] -= moving[v]
        else:
            _count(tiles, members[start:middle], moving)
            for v in range(width):
                staying[v], moving[v] = moving[v], staying[v] - moving[v]


@compiled_in_place
def _shortlist(
    node: Ints,
    tally: Ints,
    is_tallied: bool,
    candidates: Flags,
    sums: Ints,
    spread: NDArray[np.float32],
    chosen: Ints,
) -> int:
    """Fill `chosen` with the candidates that could have the highest gain, and return how many.

    A variable's spread is its sum of squares between the classes. In nats, strings × gain is at
    least twice that (Pinsker's inequality), and at most that over the variable's variance (χ²).
    """
    variables, listed = len(candidates), np.uint32(0)
    if not is_tallied:
        for v in range(variables):
            chosen[listed] = v
            listed = np.uint32(listed + candidates[v])
        return int(listed)
    width, strings = len(sums), 0
    for v in range(width):
        sums[v], spread[v] = 0, 0
    for at in range(len(node)):
        label, size = np.uint32(node[at, _CLASS]), node[at, _END] - node[at, _START]
        share, strings = np.float32(1 / size), strings + size
        for v in range(width):
            sums[v] += tally[label, v]
            spread[v] += np.float32(tally[label, v]) ** 2 * share
    share, slack = np.float32(1 / strings), np.float32(_SLACK * strings)
    for v in range(width):
        spread[v] -= np.float32(sums[v]) ** 2 * share
    widest = np.int32(0)  # positive floats are in the order of their bits, which vectorises
    for v in range(variables):
        pattern = np.float32(spread[v]).view(np.int32)
        widest = max(widest, pattern if candidates[v] else np.int32(0))
    least_gain = np.float32(2) * np.int32(widest).view(np.float32)
    for first in range(0, width, WIDTH):
        passing = np.uint32(0)
        for lane in range(WIDTH):
            own = np.uint32(first) + np.uint32(lane)
            mean = np.float32(sums[own]) * share
            bar = least_gain * mean * (np.float32(1) - mean) - slack
            passes = (spread[own] >= bar) & (sums[own] > 0) & (sums[own] < np.int32(strings))
            passing = np.uint32(passing | np.uint32(passes) << np.uint32(lane))
        while passing:
            passed = first + lowest_bit(passing)
            passing = np.uint32(passing & passing - np.uint32(1))
            if passed < variables and candidates[passed]:
                chosen[listed] = passed
                listed = np.uint32(listed + 1)
    return int(listed)


@compiled_in_place
def _best(
    tiles: Bits,
    members: Ints,
    node: Ints,
    tally: Ints,
    is_tallied: bool,
    shortlist: Ints,
    xlogx: Floats,
    sums: Ints,
    impurity: Floats,
) -> int:
    """The first variable of the shortlist with the highest gain, or LEAF if none varies."""
    for i in range(len(shortlist)):
        impurity[i] = 0.0  # strings × entropy left after the split
    for v in range(0 if is_tallied else len(sums)):
        sums[v] = 0  # the ones in the whole node, which a shortlist from a tally leaves here
    strings = 0
    for at in range(len(node)):
        label, start, end = node[at, _CLASS], node[at, _START], node[at, _END]
        ones, size = tally[label if is_tallied else 0], end - start
        if not is_tallied:
            _count(tiles, members[start:end], ones)
            for v in range(len(sums)):
                sums[v] += ones[v]
        for i in range(len(shortlist) if size > 1 else 0):
            count = ones[shortlist[i]]
            impurity[i] -= xlogx[np.uint32(count)] + xlogx[np.uint32(size - count)]
        strings += size
    best, least, tie = LEAF, np.inf, TIE * strings
    for i in range(len(shortlist)):
        count = sums[shortlist[i]]
        left = impurity[i] + xlogx[np.uint32(count)] + xlogx[np.uint32(strings - count)]
        if left < least and 0 < count < strings:
            best, least = shortlist[i], left - tie
    return best
