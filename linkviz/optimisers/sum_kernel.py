"""The shares of a GA's whole generation, several times as fast as NumPy finds them."""

import numpy as np

from linkviz.runtime.arrays import Bits, Floats, Ints
from linkviz.runtime.compiled import compiled


@compiled
def block_shares(
    values: Floats, origin: Ints, first_member: Ints, member: Ints, stride: Ints, strings: Bits
) -> Floats:
    """As `Lookup.shares`. The first five arguments are of a `Tables`."""
    shares = np.empty((len(strings), len(origin)))
    for row in range(len(strings)):
        for block in range(len(origin)):
            index = origin[block]
            for own in range(first_member[block], first_member[block + 1]):
                index += stride[own] * strings[row, np.uint64(member[own])]
            shares[row, block] = values[np.uint64(index)]
    return shares
