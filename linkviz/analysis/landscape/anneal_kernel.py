"""A random walk that prefers strings in which few variables have a flip that gains."""

import numpy as np

from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.compiled import compiled


@compiled
def sweep(
    values: Floats,
    origin: Ints,
    first_member: Ints,
    member: Ints,
    stride: Ints,
    block_of: Ints,
    first_use: Ints,
    use: Ints,
    rounding: Floats,
    free: Ints,
    strings: Bits,
    allowed: Floats,
) -> Ints:
    """Offer each free variable of each string a flip. Returns how many of them then gain.

    The first eight arguments are a `Tables`. A flip stays if that number rises by less than
    `allowed[string, place in free]`.
    """
    gaining = np.zeros(len(strings), np.int64)
    gain = np.zeros(strings.shape[1])
    index = origin.copy()
    limit = np.full(len(gain), np.inf)
    limit[free] = 16 * rounding[free]  # the gains are running sums, whose rounding adds up
    for row in range(len(strings)):
        sign = 1 - 2 * strings[row].astype(np.int64)
        index[:], gain[:] = origin, 0
        for m in range(len(member)):
            index[block_of[m]] += stride[m] * strings[row, member[m]]
        for m in range(len(member)):
            here = index[block_of[m]]
            gain[member[m]] += values[here + sign[member[m]] * stride[m]] - values[here]
        for place in range(len(free)):
            v = free[place]
            for attempt in range(2):  # the second undoes the first
                rise = -np.int64(gain[v] > limit[v])
                for at in range(first_use[v], first_use[v + 1]):
                    block = block_of[use[at]]
                    old = index[block]
                    new = index[block] = old + sign[v] * stride[use[at]]
                    step = values[new] - values[old]
                    for m in range(first_member[block], first_member[block + 1]):
                        w = member[m]
                        if w != v:
                            flip = sign[w] * stride[m]
                            rise -= np.int64(gain[w] > limit[w])
                            gain[w] += values[new + flip] - values[old + flip] - step
                            rise += np.int64(gain[w] > limit[w])
                sign[v], gain[v] = -sign[v], -gain[v]
                if attempt == 0 and rise + np.int64(gain[v] > limit[v]) < allowed[row, place]:
                    strings[row, v] ^= 1
                    break
        gaining[row] = (gain > limit).sum()
    return gaining
