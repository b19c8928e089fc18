"""Kernels for probing. Strings and sets of variables are packed, 64 variables to a word."""

from typing import Any

import numpy as np

from linkviz.methods.evidence.witness import MEMBERS_SHOWN
from linkviz.runtime.arrays import Flags, Floats, Ints, Words
from linkviz.runtime.compiled import compiled, compiled_in_place, lowest_bit

# A `Tables`, then each block's rounding, and by variable the set that shares a block with it.
Blocks = tuple[Any, ...]
Keys = tuple[int, int, int, int]

MOST_HALVINGS = 128  # two at most halve the odds, whose range is under 2^40
_ONE = np.uint64(1)
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xBF58476D1CE4E5B9)


@compiled
def _bit(variable: int) -> np.uint64:
    return _ONE << np.uint64(variable & 63)


@compiled
def _word(variable: int) -> np.uint64:
    """Unsigned, which spares each use as an index a test of its sign."""
    return np.uint64(variable >> 6)


@compiled_in_place
def corner_keys(string: Words, first: Words, second: Words) -> Keys:
    """Hashes of a string with neither set flipped, the first, the second, and both."""

    def mixed(word: np.uint64) -> int:
        for mixer in _MIXERS:
            word = (word ^ word >> np.uint64(31)) * mixer
        return np.int64(word ^ word >> np.uint64(29))  # type: ignore[return-value]

    base = one = other = both = 0
    for w in range(len(string)):
        word = string[w] ^ np.uint64(mixed(np.uint64(w + 1)))
        base, one = base + mixed(word), one + mixed(word ^ first[w])
        other, both = other + mixed(word ^ second[w]), both + mixed(word ^ first[w] ^ second[w])
    return base, one, other, both


@compiled_in_place
def _pay(paid: Ints, key: int) -> bool:
    """Put a key in a hash table, where 0 is an empty slot. Returns whether it is new."""
    key, last = key | 1, np.uint64(len(paid) - 1)
    slot = np.uint64(key >> 1) & last
    while paid[slot] and paid[slot] != key:
        slot = slot + _ONE & last
    is_new, paid[slot] = paid[slot] != key, key
    return bool(is_new)


@compiled_in_place
def copy_paid(paid: Ints, larger: Ints) -> None:
    for key in paid:
        if key:
            _pay(larger, key)


@compiled_in_place
def mark_sharers(first_member: Ints, member: Ints, sharers: Words) -> None:
    for block in range(len(first_member) - 1):
        for own in range(first_member[block], first_member[block + 1]):
            for other in range(first_member[block], first_member[block + 1]):
                sharers[member[own], _word(member[other])] |= _bit(member[other])


@compiled_in_place
def block_test(
    blocks: Blocks, tolerance: float, paid: Ints, string: Words, first: Words, second: Words
) -> tuple[float, float, bool, int]:
    """The df of `first` before and after `second` flips, whether they differ, and the cost.

    Both df leave out the variables of `first` that share no block with `second`.
    """
    values, origin, first_member, member, stride, block_of, first_use, use, errors, sharers = blocks
    difference = change = rounding = 0.0
    for word in range(len(first)):
        rest = first[word]
        while rest:
            v, shared = np.uint64(64 * word + lowest_bit(rest)), np.uint64(0)
            rest &= rest - _ONE
            for w in range(len(second)):
                shared |= sharers[v, w] & second[w]
            for at in range(first_use[v], first_use[v + _ONE] if shared else 0):
                own = use[at]
                block = block_of[own]
                index, by_first, by_second, counted = origin[block], 0, 0, False
                for other in range(first_member[block], first_member[block + 1]):
                    place, bit, step = _word(member[other]), _bit(member[other]), stride[other]
                    is_one, is_first = string[place] & bit != 0, first[place] & bit != 0
                    move = step - 2 * step * is_one
                    index, by_first = index + step * is_one, by_first + move * is_first
                    by_second += move * (second[place] & bit != 0)
                    counted |= is_first & (other < own)  # only at its first flipped member
                if not counted:
                    before = values[index] - values[index + by_first]
                    after = values[index + by_second] - values[index + by_second + by_first]
                    difference += before
                    if abs(after - before) > errors[block]:
                        change += after - before
                        rounding += errors[block]
    cost = 0
    for key in corner_keys(string, first, second):
        cost += _pay(paid, key)
    return difference, difference + change, abs(change) > max(rounding, tolerance), cost


@compiled
def halve(
    blocks: Blocks,
    tolerance: float,
    paid: Ints,
    string: Words,
    fixed: Words,
    suspects: Ints,
    odds: Floats,
    answers: Flags,
    half: Words,
) -> tuple[int, Ints, int]:
    """Narrow the suspects to one that interacts with `fixed`, flipping others in `string`.

    Returns it, the rows of a witness's search, and the cost of the tests. Where there are no
    blocks, it takes each test's result from `answers`. When they run out it returns −1, with the
    next set to test in `half`.
    """
    total = np.empty(len(odds) + 1)
    total[0] = running = 0.0
    for at in range(len(odds)):
        running += odds[at]
        total[at + 1] = running
    search = np.empty((MOST_HALVINGS, 2 + MEMBERS_SHOWN), np.int32)
    spent = 0
    low, middle, high, changed, tests = 0, len(suspects), len(suspects), True, 0
    while True:
        search[tests, 0], search[tests, 1] = middle - low, changed
        for at in range(MEMBERS_SHOWN):
            search[tests, 2 + at] = suspects[min(low + at, middle - 1)]
        if changed:
            high = middle
        else:  # then the other half must make the change, once this one is flipped
            low = middle
            for w in range(len(half)):
                string[w] ^= half[w]
        if high - low < 2:
            return suspects[low], search[: tests + 1].copy(), spent
        middle, above, even = low + 1, high - 1, (total[low] + total[high]) / 2
        while middle < above:
            at = (middle + above) >> 1
            middle, above = (at + 1, above) if total[at] < even else (middle, at)
        for w in range(len(half)):
            half[w] = 0
        for place in range(np.uint64(low), np.uint64(middle)):
            half[_word(suspects[place])] |= _bit(suspects[place])
        if len(blocks[-1]):
            _, _, changed, cost = block_test(blocks, tolerance, paid, string, fixed, half)
            spent += cost
        elif tests < len(answers):
            changed = answers[tests]
        else:
            return -1, search, spent
        tests += 1


@compiled
def likeliest_first(
    unlinked: Words, partners: Ints, candidates: Words, order: Ints
) -> tuple[Ints, Floats]:
    """Candidates and their odds: those linked to the most `partners` first, then by `order`."""
    common, starts = np.zeros(len(order), np.uint8), np.zeros(len(partners) + 2, np.int64)
    for partner in partners:
        for w in range(len(candidates)):
            rest = candidates[w] & ~unlinked[partner, w]
            while rest:
                v = 64 * w + lowest_bit(rest)
                starts[common[v]] += 1  # so starts[k] counts those with more than k in common
                common[v] += 1
                rest &= rest - _ONE
    listed = np.empty(len(order) + 1, np.int64)
    size = np.uint64(starts[0])
    for v in order:
        shared = common[np.uint64(v)]
        if shared:
            listed[starts[shared]] = v
            starts[shared] += 1
        else:
            listed[size] = v
            size += candidates[_word(v)] >> np.uint64(v & 63) & _ONE
    odds = np.empty(np.int64(size))
    for at in range(len(odds)):
        odds[at] = 1 / len(odds)
    for at in range(starts[0]):
        odds[at] += np.float64(common[listed[at]]) ** 2 / 2
    return listed[: len(odds)], odds


@compiled_in_place
def strike(pairs: Words, variable: int, partner: int) -> None:
    pairs[variable, _word(partner)] &= ~_bit(partner)
    pairs[partner, _word(variable)] &= ~_bit(variable)


@compiled_in_place
def holds_any(pairs: Words) -> bool:
    for v in range(len(pairs)):
        row = np.uint64(0)
        for w in range(pairs.shape[1]):
            row |= pairs[v, w]
        if row:
            return True
    return False


@compiled
def next_sets(unlinked: Words, untested: Words, order: Ints, idle: int, coins: Floats) -> Words:
    """Two sets with no known link between them, that separate many untested pairs.

    `unlinked` and `untested` hold a set for each variable. The first `idle` variables of the order
    join neither set. The pairs that the sets separate are struck from `untested`.
    """
    words = unlinked.shape[1]
    members = np.zeros((2, words), np.uint64)
    allowed = np.empty((2, words), np.uint64)  # by side: those linked to none on the other
    for w in range(words):
        allowed[0, w] = allowed[1, w] = ~np.uint64(0)
    for v in order[:idle]:
        allowed[0, _word(v)] = allowed[1, _word(v)] = allowed[0, _word(v)] & ~_bit(v)

    def join(v: int, side: np.uint64) -> None:
        members[side, _word(v)] |= _bit(v)
        for w in range(words):
            allowed[side ^ _ONE, w] &= unlinked[np.uint64(v), w]

    for v in order[idle:]:
        row, home, bit = np.uint64(v), _word(v), _bit(v)
        own = np.uint64(coins[row] >= 0.5)
        own ^= np.uint64(allowed[own, home] & bit == 0)
        if not allowed[own, home] & bit:
            continue
        other = own ^ _ONE
        open_pairs = untested[row, home] & allowed[other, home]
        for w in range(0 if open_pairs else words):
            open_pairs |= untested[row, w] & allowed[other, w]
        if open_pairs:
            while not untested[row, home] & allowed[other, home]:
                home = home + _ONE if home + _ONE < words else np.uint64(0)
            open_pairs = untested[row, home] & allowed[other, home]
            start = np.uint64(int(coins[row] * 4096) & 63)
            later = open_pairs >> start << start
            join(v, own)
            join(64 * np.int64(home) + lowest_bit(later if later else open_pairs), other)
    for side in range(2):
        for word in range(words):
            rest = members[side, word]
            while rest:
                row = np.uint64(64 * word + lowest_bit(rest))
                rest &= rest - _ONE
                for w in range(words):
                    untested[row, w] &= ~members[side ^ 1, w]
    return members
