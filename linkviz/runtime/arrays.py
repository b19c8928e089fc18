"""Names for the kinds of array that linkviz passes around, and helpers for arrays of links."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Bits = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Words = NDArray[np.uint64]
Link = tuple[int, int]
Links = NDArray[np.int64]  # shape (links, 2)

NO_LINKS: Links = np.zeros((0, 2), np.int64)


def as_links(pairs: ArrayLike) -> Links:
    """Pairs of variables as rows (i, j) with i < j, in the order given."""
    ends = np.asarray(pairs, np.int64).reshape(-1, 2)
    return np.stack([np.minimum(*ends.T), np.maximum(*ends.T)], axis=1)


def distinct(keys: Ints) -> Ints:
    """`np.unique`, whose hash table is many times slower than this on a million keys."""
    rising = np.sort(keys)
    return np.concatenate([rising[:1], rising[1:][rising[1:] != rising[:-1]]])


def link_keys(links: Links) -> Ints:
    """One sortable number a link, for NumPy's set operations."""
    return links[:, 0] << 32 | links[:, 1]


def links_of_keys(keys: Ints) -> Links:
    return np.stack([keys >> 32, keys & 0xFFFFFFFF], axis=1).astype(np.int64, copy=False)


def among(links: Links, others: Links) -> Flags:
    """For each link, whether it is one of `others`."""
    keys, known = link_keys(links), np.sort(link_keys(others))  # `np.isin` is many times slower
    found: Flags = np.append(known, -1)[np.searchsorted(known, keys)] == keys
    return found


def link_tuples(links: Links) -> list[Link]:
    return [(i, j) for i, j in links.tolist()]


def partners(links: Links, variable: int) -> list[int]:
    first, second = links.T
    return [*first[second == variable].tolist(), *second[first == variable].tolist()]
