"""What a detector returns or yields, as a snapshot. Messages count from 0, as its code does."""

import sys
from collections.abc import Mapping
from numbers import Integral
from typing import Any, NoReturn

import numpy as np

from linkviz.methods.outside_result import Snapshot
from linkviz.runtime import limits
from linkviz.runtime.arrays import NO_LINKS, Links, as_links, link_keys
from linkviz.runtime.errors import InputError

_FORMS = "a list of pairs or groups, a square NumPy array, or a networkx graph"


def read_report(value: Any, variables: int, lead: str = "The detector gave") -> Snapshot:
    try:
        return _read(value, variables)
    except _NonsenseError as error:
        raise InputError(f"{lead} {error}.") from None


class _NonsenseError(Exception):
    pass


def _read(value: Any, variables: int) -> Snapshot:
    networkx = sys.modules.get("networkx")
    if networkx and isinstance(value, networkx.Graph):
        return _of_graph(value, variables)
    if isinstance(value, np.ndarray) and value.shape == (variables, variables):
        return _of_matrix(value)
    if isinstance(value, np.ndarray) and value.ndim == 2 and _is_meant_as_matrix(value):
        rows, columns = value.shape
        _refuse(f"an array of {rows:,} × {columns:,} for {variables:,} variables")
    if not np.iterable(value) or isinstance(value, str | bytes | Mapping):
        _refuse(f"{value!r:.60}, instead of {_FORMS}")
    return _of_groups(list(value), variables)


def _is_meant_as_matrix(array: Any) -> bool:
    """Rows of whole numbers are groups, but three or more of only 0 and 1 cannot be one."""
    is_binary = array.size and array.shape[1] > 2 and np.isin(array, (0, 1)).all()
    return bool(array.dtype.kind in "fb" or is_binary)


def _of_groups(groups: list[Any], variables: int) -> Snapshot:
    if (pairs := _as_pairs(groups, variables)) is not None:
        return Snapshot(links=pairs)
    checked = [_checked_group(group, variables) for group in groups]
    pairs_in_all = sum(len(group) * (len(group) - 1) // 2 for group in checked)
    limits.require(pairs_in_all, limits.PAIRS, "pairs within groups")
    return Snapshot(groups=sorted(map(sorted, checked))) if checked else Snapshot(links=NO_LINKS)


def _as_pairs(groups: list[Any], variables: int) -> Links | None:
    """The usual case, quickly: a detector may yield thousands of pairs in each of its steps."""
    try:
        pairs = np.array(groups)
    except ValueError:
        return None
    are_pairs = pairs.ndim == 2 and pairs.shape[1] == 2 and pairs.dtype.kind in "iu"
    if are_pairs and 0 <= pairs.min() <= pairs.max() < variables and np.diff(pairs).all():
        return pairs.astype(np.int64)
    return None


def _checked_group(group: Any, variables: int) -> list[int]:
    if not np.iterable(group) or isinstance(group, str | bytes):
        _refuse(f"{group!r:.60} where a pair or a group belongs. Give {_FORMS}")
    members = [member.item() if isinstance(member, np.generic) else member for member in group]
    for member in members:
        if not isinstance(member, Integral) or not 0 <= int(member) < variables:
            _refuse(f"{member!r:.30} in {members!r:.60}, but variables are 0 to {variables - 1}")
    if len(set(members)) < len(members):
        _refuse(f"{members!r:.60}, which names a variable twice. A matrix must be a NumPy array")
    return members


def _of_graph(graph: Any, variables: int) -> Snapshot:
    # Loops are ignored, as a matrix's diagonal is.
    edges = [edge for edge in graph.edges(data="weight") if edge[0] != edge[1]]
    listed = _of_groups([edge[:2] for edge in edges], variables)
    if listed.links is None or all(weight is None for *_, weight in edges):
        return listed
    weights = _real([1 if weight is None else weight for *_, weight in edges])
    if not np.isfinite(weights).all():
        _refuse("weights that are not all finite")
    links = as_links(listed.links)
    _, first = np.unique(link_keys(links), return_index=True)
    return Snapshot(links=links[first], link_weights=weights[first])


def _real(values: Any) -> Any:
    values = np.asarray(values)
    try:
        return values.astype(np.float64, casting="unsafe" if values.dtype == object else "safe")
    except (TypeError, ValueError):
        _refuse("weights that are not all real numbers")


def _of_matrix(matrix: Any) -> Snapshot:
    weights = _real(matrix)
    np.fill_diagonal(weights, 0)
    for row, column in np.argwhere(~np.isfinite(weights))[:1].tolist():
        _refuse(f"the weight {weights[row, column]} for the pair ({row}, {column})")
    # One triangle will do, so of a pair's two weights the one further from 0 counts.
    weights = np.where(np.abs(weights) >= np.abs(weights.T), weights, weights.T)
    weights = np.triu(weights) + np.triu(weights).T
    if np.isin(weights, (0, 1)).all():
        return Snapshot(links=np.argwhere(np.triu(weights)))
    return Snapshot(matrix=weights)


def _refuse(what: str) -> NoReturn:
    raise _NonsenseError(what)
