"""Optimal mixing of one string, which stops whenever it needs an evaluation from outside."""

import numpy as np

from linkviz.runtime.arrays import Bits, Floats, Ints, Words
from linkviz.runtime.compiled import compiled

NO_DONOR = -1


@compiled
def mix(
    values: Floats,
    stride: Ints,
    block_of: Ints,
    first_use: Ints,
    use: Ints,
    index: Ints,
    tags: Words,
    known_keys: Words,
    known_values: Floats,
    string: Bits,
    members: Ints,
    starts: Ints,
    sizes: Ints,
    donors: Bits,
    chosen: Ints,
    outcomes: Floats,
    trial: Bits,
    first: int,
    key: np.uint64,
    value: float,
    least_gain: float,
    ceiling: float,
    allowance: int,
) -> tuple[int, np.uint64, float, int, np.uint64]:
    """Try the masks from `first` on, and keep each change that gains at least `least_gain`.

    The first five arguments are of a `Tables`, and `index` has each block's place in `values`.
    A string's key is the XOR of its ones' `tags`, and finds its value among the known ones. With
    no `donors` a mask is flipped. Otherwise the first donor from `chosen` on that differs is
    taken, and noted there. `outcomes` gets the value of each change.

    It computes up to `allowance` values itself, if they are under `ceiling`. For any other it
    fills `trial` and returns, to be called again once that value is known. It returns the mask
    that it has come to, the string's key and value, the values computed, and the trial's key.
    """
    changed, computed = np.empty(len(string), np.int64), 0
    last_slot = np.uint64(len(known_keys) - 1)

    def flip(count: int) -> float:
        gain = 0.0
        for variable in changed[:count]:
            direction = 1 - 2 * np.int64(string[variable])
            string[variable] ^= 1
            for own in use[first_use[variable] : first_use[variable + 1]]:
                block = block_of[own]
                gain -= values[index[block]]
                index[block] += direction * stride[own]
                gain += values[index[block]]
        return gain

    for mask in range(first, len(sizes)):
        count, donor, trial_key = 0, chosen[mask], key
        for _ in range(max(len(donors), 1)):
            for variable in members[starts[mask] : starts[mask] + sizes[mask]]:
                if not len(donors) or donors[donor, variable] != string[variable]:
                    changed[count] = variable
                    count += 1
                    trial_key ^= tags[variable]
            if count:
                break
            donor = donor + 1 if donor + 1 < len(donors) else 0
        chosen[mask] = donor if count else NO_DONOR
        if not count:
            continue
        slot, trial_value = trial_key & last_slot, value + flip(count)
        if known_keys[slot] != trial_key:
            if computed == allowance or trial_value > ceiling:
                for variable in range(len(string)):
                    trial[variable] = string[variable]
                flip(count)
                return mask, key, value, computed, trial_key
            known_keys[slot], known_values[slot] = trial_key, trial_value
            computed += 1
        outcomes[mask] = known_values[slot]
        if known_values[slot] - value >= least_gain:
            key, value = trial_key, known_values[slot]
        else:
            flip(count)
    return len(sizes), key, value, computed, key
