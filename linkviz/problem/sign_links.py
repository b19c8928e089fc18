"""Sign links: flipping one end changes whether flipping the other gains, loses or ties."""

from functools import cache
from typing import NamedTuple

import numpy as np

from linkviz.problem.lookup import Lookup, all_patterns
from linkviz.runtime.arrays import Bits, Floats, Ints, Links, among, as_links

MOST_ENUMERATED = 16  # partners of one variable
_MOST_PATTERNS = 1 << 25  # over all variables, to bound the time


class SignLinks(NamedTuple):
    links: Links  # sorted, and a subset of the true links
    assumed: Links  # those of them at a variable with too many partners to enumerate


def find_sign_links(lookup: Lookup, true_links: Links) -> SignLinks:
    ends = np.concatenate([true_links, true_links[:, ::-1]])
    ends = ends[np.argsort(ends[:, 0], kind="stable")]
    starts = np.searchsorted(ends[:, 0], np.arange(lookup.variables + 1))
    patterns, room = cache(all_patterns), _MOST_PATTERNS
    found, is_open = [], np.zeros(lookup.variables, bool)
    for variable in np.argsort(np.diff(starts), kind="stable").tolist():
        partners = ends[starts[variable] : starts[variable + 1], 1]
        room -= 1 << min(len(partners), MOST_ENUMERATED)
        if len(partners) > MOST_ENUMERATED or room < 0:
            is_open[variable] = True
        elif len(partners):
            gains = gains_of(lookup, variable, partners, patterns(len(partners)))
            signs = np.sign(gains) * (np.abs(gains) > lookup.rounding[variable])
            table = signs.reshape((2,) * len(partners))
            matters = [np.diff(table, axis=axis).any() for axis in range(len(partners))]
            found += [(variable, partner) for partner in partners[matters].tolist()]
    is_sure = among(true_links, as_links(found))
    is_assumed = is_open[true_links].any(axis=1) & ~is_sure
    return SignLinks(true_links[is_sure | is_assumed], true_links[is_assumed])


def gains_of(lookup: Lookup, variable: int, partners: Ints, settings: Bits) -> Floats:
    """What turning a variable from 0 to 1 gains, for each setting of its partners."""
    tables, gains = lookup.tables, np.zeros(len(settings))
    column_of = {partner: column for column, partner in enumerate(partners.tolist())}
    for use in tables.use[tables.first_use[variable] : tables.first_use[variable + 1]].tolist():
        block = tables.block_of[use]
        places = np.full(len(settings), tables.origin[block])
        # A member that is no partner has no effect on the sum, so it may stay at 0.
        for member in range(tables.first_member[block], tables.first_member[block + 1]):
            if (column := column_of.get(int(tables.member[member]))) is not None:
                places += settings[:, column] * tables.stride[member]
        gains += tables.values[places + tables.stride[use]] - tables.values[places]
    return gains
