"""Kernels for probing: one test of two sets of variables, and the choice of the next two sets."""

import numpy as np

from linkviz.runtime.arrays import Bits, Floats, Ints, Words
from linkviz.runtime.compiled import compiled


@compiled
def corner_keys(tags: Words, string: Bits, first: Ints, second: Ints) -> tuple[np.int64, ...]:
    """Hashes of a string with neither set flipped, the first, the second, and both."""
    base = one = other = np.int64(0)
    for v in range(len(string)):
        base ^= np.int64(tags[v]) if string[v] else np.int64(0)
    for v in first:
        one ^= np.int64(tags[v])
    for v in second:
        other ^= np.int64(tags[v])
    return base, base ^ one, base ^ other, base ^ one ^ other


@compiled
def block_interaction(
    values: Floats,
    origin: Ints,
    first_member: Ints,
    member: Ints,
    stride: Ints,
    block_of: Ints,
    first_use: Ints,
    use: Ints,
    block_rounding: Floats,
    string: Bits,
    first: Ints,
    second: Ints,
) -> tuple[float, float, float]:
    """The df of flipping `first`, what flipping `second` does to it, and the rounding in that.

    The first eight arguments are a `Tables`.
    """
    side = np.zeros(len(string), np.uint8)
    for v in first:
        side[v] = 1
    for v in second:
        side[v] = 2
    difference = change = rounding = 0.0
    for v in first:
        for own in use[first_use[v] : first_use[v + 1]]:
            block = block_of[own]
            index, by_first, by_second, counted = origin[block], 0, 0, False
            for other in range(first_member[block], first_member[block + 1]):
                bit = string[member[other]]
                index += stride[other] if bit else 0
                move = -stride[other] if bit else stride[other]
                if side[member[other]] == 1:
                    by_first += move
                    counted |= other < own  # a block counts at its first flipped member only
                elif side[member[other]] == 2:
                    by_second += move
            if not counted:
                before = values[index] - values[index + by_first]
                after = values[index + by_second] - values[index + by_second + by_first]
                difference += before
                if abs(after - before) > block_rounding[block]:
                    change += after - before
                    rounding += block_rounding[block]
    return difference, change, rounding


@compiled
def next_sets(linked: Words, untested: Words, order: Ints, idle: Ints, coins: Floats) -> Bits:
    """Two sets with no known link between them, that separate many untested pairs.

    `linked` and `untested` are bit matrices. Returns each variable's side: 1, 2 or 0 for neither,
    as for all that are `idle`. The pairs that the sets separate are struck from `untested`.
    """
    words = linked.shape[1]
    side = np.zeros(len(order), np.uint8)
    members = np.zeros((3, words), np.uint64)
    barred = np.zeros((3, words), np.uint64)  # by side: its opposite's members and their partners

    def holds(bit_set: Words, v: int) -> bool:
        return bool(bit_set[v >> 6] >> np.uint64(v & 63) & np.uint64(1))

    def join(v: int, own: int) -> None:
        side[v] = own
        members[own, v >> 6] |= np.uint64(1) << np.uint64(v & 63)
        for w in range(words):
            barred[3 - own, w] |= linked[v, w]
        barred[3 - own, v >> 6] |= np.uint64(1) << np.uint64(v & 63)

    for v in idle:
        for own in range(1, 3):
            barred[own, v >> 6] |= np.uint64(1) << np.uint64(v & 63)
    for v in order:
        own = 1 if coins[v] < 0.5 else 2
        own = 3 - own if holds(barred[own], v) else own
        if holds(barred[own], v):
            continue
        for turn in range(words):
            w = (turn + (v >> 6)) % words
            open_pairs = untested[v, w] & ~barred[3 - own, w]
            if open_pairs:
                bit = int(coins[v] * 4096) & 63
                while not open_pairs >> np.uint64(bit) & np.uint64(1):
                    bit = (bit + 1) & 63
                join(v, own)
                join(64 * w + bit, 3 - own)
                break
    for v in order:
        if side[v]:
            for w in range(words):
                untested[v, w] &= ~members[3 - side[v], w]
    return side
