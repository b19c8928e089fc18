"""The sets of variables that terms are over."""

from collections import defaultdict

Scope = tuple[int, ...]  # sorted variables

WIDEST = 12  # variables in a term, whose subsets all have to be evaluated


def holders_of(scopes: list[Scope]) -> defaultdict[int, set[Scope]]:
    holders: defaultdict[int, set[Scope]] = defaultdict(set)
    for scope in scopes:
        for variable in scope:
            holders[variable].add(scope)
    return holders


def maximal(terms: list[Scope]) -> list[Scope]:
    """Those that lie within no other, the widest first."""
    scopes: list[Scope] = []
    holders = holders_of([])
    for term in sorted(terms, key=len, reverse=True):
        if not (set.intersection(*map(holders.__getitem__, term)) if term else scopes):
            scopes.append(term)
            for variable in term:
                holders[variable].add(term)
    return scopes
