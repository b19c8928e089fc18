"""An order of the variables that brings their links close to the diagonal of a matrix."""

from collections.abc import Sequence

import numpy as np

from linkviz.runtime.arrays import Ints, Links

# Users know their variables by number, so another order has to show clearly more.
_AS_GOOD = 0.9  # of the best order's gain over a random one
# Some order always shortens the links of a random graph a little, which shows nothing.
_LEAST_GAIN, _LEAST_SHARE = 0.3, 0.1  # in their mean logarithm or, with few variables, of it
# Among many stray links a seriation also fits the noise, which flatters it.
_MANY_STRAYS, _AS_GOOD_IN_NOISE = 0.05, 0.5
_BEYOND_CHANCE = 2  # over the root of the links: three standard errors of a gain
_MOST_TWO_STEP_PATHS = 30_000_000  # counting shared partners then takes about half a second


def seriate(variables: int, links: Links, candidates: Sequence[Ints] = ()) -> Ints:
    """Index order if it is about as good as any, or the best of `candidates` and seriations."""
    index = np.arange(variables)
    if not len(links):
        return index
    orders = [index, *candidates, *_seriations(variables, links)]
    distances = np.arange(1, variables)
    by_chance = np.average(np.log(distances), weights=variables - distances)
    gains = [by_chance - _spread(order, links) for order in orders]
    best = int(np.argmax(gains))
    shows_nothing = gains[best] <= min(_LEAST_GAIN, _LEAST_SHARE * by_chance)
    is_noisy = _strays(orders[best], links) > _MANY_STRAYS
    is_real = gains[0] > _BEYOND_CHANCE / np.sqrt(len(links))
    as_good = _AS_GOOD_IN_NOISE if is_noisy and is_real else _AS_GOOD
    if shows_nothing or gains[0] >= as_good * gains[best]:
        return index
    return next(o for o, gain in zip(orders, gains, strict=True) if np.isclose(gain, gains[best]))


def _lengths(order: Ints, links: Links) -> Ints:
    return np.abs(np.diff(np.argsort(order)[links]))


def _spread(order: Ints, links: Links) -> float:
    """Logarithms forgive the few long links that close a ring."""
    return float(np.log(_lengths(order, links)).mean())


def _strays(order: Ints, links: Links) -> float:
    """The share of links that lie far outside any block or band."""
    mean_degree = 2 * len(links) / len(order)
    return float((_lengths(order, links) > max(len(order) / 4, mean_degree)).mean())


def _seriations(variables: int, links: Links) -> list[Ints]:
    """Cuthill–McKee suits a lattice, but folds a ring in two, which a walk does not."""
    from scipy.sparse import csgraph, csr_array, eye_array

    linked = csr_array((np.ones(len(links)), tuple(links.T)), shape=(variables, variables))
    linked = linked + linked.T + eye_array(variables, format="csr")
    banded = csgraph.reverse_cuthill_mckee(linked, symmetric_mode=True).astype(np.int64)
    sizes = np.diff(linked.indptr).astype(np.int64)
    if np.square(sizes).sum() > _MOST_TWO_STEP_PATHS:
        return [banded]
    shared = (linked @ linked).multiply(linked).tocoo()
    jaccard = shared.data / (sizes[shared.row] + sizes[shared.col] - shared.data)
    most_alike_first = shared.col[np.lexsort((shared.col, -jaccard, shared.row))]
    partners = [part.tolist() for part in np.split(most_alike_first, np.cumsum(sizes)[:-1])]
    return [_walk(partners, banded.tolist()), banded]


def _walk(partners: list[list[int]], starts: list[int]) -> Ints:
    """Depth first, always to the first partner that is not yet placed."""
    placed: dict[int, None] = {}
    path = [iter(starts)]
    while path:
        variable = next((v for v in path[-1] if v not in placed), None)
        if variable is None:
            path.pop()
        else:
            placed[variable] = None
            path.append(iter(partners[variable]))
    return np.array(list(placed))
