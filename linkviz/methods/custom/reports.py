"""What a detector returns or yields, as links. Messages count from 0, as its code does."""

import sys
from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple, NoReturn

import numpy as np

from linkviz.problem.graphs import clique_links
from linkviz.runtime import limits
from linkviz.runtime.arrays import Floats, Links
from linkviz.runtime.errors import InputError

_FORMS = "a list of pairs or groups, a square NumPy array, or a networkx graph"
_SPARSE = 0.25  # with this share of weights at exactly 0, every larger one is meant as a link


class Report(NamedTuple):
    links: Links  # each as it was given, and perhaps more than once
    groups: list[list[int]] | None = None  # where they are not all pairs
    weights: Floats | None = None
    threshold: float | None = None


def read_report(value: Any, variables: int, threshold: float | None) -> Report:
    networkx = sys.modules.get("networkx")
    if networkx and isinstance(value, networkx.Graph):
        return _of_graph(value, variables, threshold)
    if isinstance(value, np.ndarray) and value.shape == (variables, variables):
        return _of_matrix(value, threshold)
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


def _of_groups(groups: list[Any], variables: int) -> Report:
    if (pairs := _as_pairs(groups, variables)) is not None:
        return Report(pairs)
    checked = [_checked_group(group, variables) for group in groups]
    pairs_in_all = sum(len(group) * (len(group) - 1) // 2 for group in checked)
    limits.require(pairs_in_all, limits.PAIRS, "pairs in the detector's groups")
    are_pairs = all(len(group) == 2 for group in checked)
    return Report(clique_links(checked), None if are_pairs else sorted(map(sorted, checked)))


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


def _of_graph(graph: Any, variables: int, threshold: float | None) -> Report:
    # Loops are ignored, as a matrix's diagonal is.
    edges = [edge for edge in graph.edges(data="weight") if edge[0] != edge[1]]
    links = _of_groups([edge[:2] for edge in edges], variables).links
    if all(weight is None for *_, weight in edges):
        return Report(links)
    weights = np.zeros((variables, variables), object)
    for one, other, weight in edges:
        weights[one, other] = weights[other, one] = 1 if weight is None else weight
    weighed = _of_matrix(weights, threshold)
    return Report(links, weights=weighed.weights) if threshold is None else weighed


def _of_matrix(matrix: Any, threshold: float | None) -> Report:
    try:
        weights = matrix.astype(np.float64, casting="unsafe" if matrix.dtype == object else "safe")
    except (TypeError, ValueError):
        _refuse("weights that are not all real numbers")
    np.fill_diagonal(weights, 0)
    for row, column in np.argwhere(~np.isfinite(weights))[:1].tolist():
        _refuse(f"the weight {weights[row, column]} for the pair ({row}, {column})")
    # One triangle will do, so of a pair's two weights the one further from 0 counts.
    weights = np.where(np.abs(weights) >= np.abs(weights.T), weights, weights.T)
    pairs = np.stack(np.triu_indices(len(weights), 1), axis=1)
    by_pair = weights[pairs[:, 0], pairs[:, 1]]
    weights[pairs[:, 1], pairs[:, 0]] = by_pair
    if threshold is None and np.isin(by_pair, (0, 1)).all():
        return Report(pairs[by_pair == 1])
    threshold = _automatic_threshold(by_pair) if threshold is None else threshold
    return Report(pairs[by_pair >= threshold], None, weights, threshold)


def _automatic_threshold(weights: Floats) -> float:
    """The least weight above the split that best parts low from high, by Otsu's method."""
    rising = np.sort(weights)
    if rising[-1] > 0 and (rising[0] == rising[-1] or np.mean(rising == 0) >= _SPARSE):
        return float(rising[rising > 0][0])
    below = np.arange(1, len(rising))
    gap = np.cumsum(rising - rising.mean())[:-1]
    parted = np.where(np.diff(rising) > 0, gap**2 / (below * below[::-1]), 0)
    return float(rising[parted.argmax() + 1]) if parted.any() else np.inf


def _refuse(what: str) -> NoReturn:
    raise InputError(f"The detector gave {what}.")
