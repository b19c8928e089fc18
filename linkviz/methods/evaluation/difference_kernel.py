"""Kernels for fitness differences: computing them from blocks, and sorting them into classes."""

import numpy as np

from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.compiled import compiled

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@compiled
def block_differences(
    values: Floats,
    origin: Ints,
    first_member: Ints,
    member: Ints,
    stride: Ints,
    block_of: Ints,
    first_use: Ints,
    use: Ints,
    bits: Bits,
    variables: Ints,
    flips: Ints,
) -> Floats:
    """The df of each variable on each string, from that variable's blocks alone.

    The first eight arguments are a `Tables`, and `bits` has shape (variables, strings).
    """
    strings = bits.shape[1]
    differences = np.empty((len(variables), strings))
    index = np.empty(strings, np.int32)  # into `values`, with the perturbed variable at 0
    for row in range(len(variables)):
        variable = variables[row]
        total = differences[row]
        for s in range(strings):
            total[s] = 0.0
        for own in use[first_use[variable] : first_use[variable + 1]]:
            block = block_of[own]
            start = np.int32(origin[block])
            for s in range(strings):
                index[s] = start
            for other in range(first_member[block], first_member[block + 1]):
                if other != own:
                    column, step = bits[member[other]], np.int32(stride[other])
                    inverted = np.uint8(member[other] == flips[row])
                    for s in range(strings):
                        index[s] += step if column[s] != inverted else np.int32(0)
            step = np.int32(stride[own])
            for s in range(strings):
                total[s] += values[np.uint32(index[s] + step)] - values[np.uint32(index[s])]
        column = bits[variable]
        for s in range(strings):
            total[s] = total[s] if column[s] else 0.0 - total[s]
    return differences


@compiled
def classify(differences: Floats, tolerance: Floats) -> Ints:
    """Number the classes of each row from 0, in rising order of df.

    A class ends only where the next larger value is more than the tolerance away. Values are
    hashed first, so that only the few distinct ones are sorted.
    """
    rows, strings = differences.shape
    patterns = differences.view(np.uint64)
    slot_bits = 6
    while 1 << slot_bits < 4 * strings:
        slot_bits += 1
    last_slot, shift = np.uint64((1 << slot_bits) - 1), np.uint64(64 - slot_bits)
    first_string = np.zeros(1 << slot_bits, np.uint32)  # by slot, counted from 1
    class_of_slot = np.empty(1 << slot_bits, np.uint32)
    used_slots = np.empty(strings, np.uint32)
    distinct = np.empty(strings)
    classes = np.empty((rows, strings), np.uint32)
    for row in range(rows):
        pattern, labels, used = patterns[row], classes[row], 0
        for s in range(strings):
            slot = (pattern[s] ^ pattern[s] >> np.uint64(32)) * _HASH_MULTIPLIER >> shift
            while first_string[slot] and pattern[np.uint32(first_string[slot] - 1)] != pattern[s]:
                slot = slot + np.uint64(1) & last_slot
            if not first_string[slot]:
                first_string[slot] = s + 1
                used_slots[used], distinct[used] = slot, differences[row, s]
                used += 1
            labels[s] = slot
        label, previous = -1, -np.inf
        for at in _rising(distinct[:used]):
            label += distinct[at] - previous > tolerance[row]
            previous = distinct[at]
            class_of_slot[used_slots[at]] = label
            first_string[used_slots[at]] = 0
        for s in range(strings):
            labels[s] = class_of_slot[labels[s]]
    return classes


@compiled
def _rising(values: Floats) -> Ints:
    """A Shell sort's argsort. NumPy's would double the time to compile these kernels."""
    order = np.empty(len(values), np.int64)
    for i in range(len(values)):
        order[i] = i
    gap = len(values)
    while gap > 1:
        gap = (gap + 1) // 3 if gap > 4 else 1
        for i in range(gap, len(values)):
            moving, at = order[i], i
            while at >= gap and values[order[at - gap]] > values[moving]:
                order[at] = order[at - gap]
                at -= gap
            order[at] = moving
    return order
