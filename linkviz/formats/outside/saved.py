"""A result as plain data for a document, with variables counted from 1.

Small arrays are written out. Large ones are packed, as the base64 of their bytes after zlib.
"""

import base64
import zlib
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from linkviz.formats.outside.sizes import GENERATIONS, Budget
from linkviz.methods.outside_result import OutsideResult, Snapshot
from linkviz.runtime import limits
from linkviz.runtime.arrays import Bits, Floats, link_keys
from linkviz.runtime.errors import InputError

_READABLE = 2_500  # numbers in a result: a matrix of 50 variables, past which nobody reads it
_QUICK = 1  # zlib's level: higher ones take seconds longer on weights, and gain little

Array = NDArray[Any]
_Variable = Annotated[int, msgspec.Meta(ge=1, le=limits.VARIABLES)]


class _Packed(msgspec.Struct, forbid_unknown_fields=True):
    count: Annotated[int, msgspec.Meta(ge=0)]  # of links, weights or strings
    packed: str


class _Snapshot(msgspec.Struct, forbid_unknown_fields=True):
    label: str = ""
    links: list[tuple[_Variable, _Variable]] | _Packed | None = None
    weights: list[float] | _Packed | None = None
    groups: list[list[_Variable]] | None = None
    matrix: list[list[float]] | _Packed | None = None  # packed, only what is above the diagonal
    strings: list[str] | _Packed | None = None


class _Result(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    variables: _Variable
    snapshots: Annotated[list[_Snapshot], msgspec.Meta(min_length=1, max_length=GENERATIONS)]


def to_saved(result: OutsideResult) -> dict[str, Any]:
    (held := Budget()).spend_on(result.snapshots)
    is_large = held.cells + held.bits + held.members > _READABLE
    snapshots = [_saved(snapshot, is_large) for snapshot in result.snapshots]
    return {"title": result.title, "variables": result.variables, "snapshots": snapshots}


def _saved(snapshot: Snapshot, is_large: bool) -> dict[str, Any]:
    saved: dict[str, Any] = {"label": snapshot.label} if snapshot.label else {}
    if (links := snapshot.links) is not None:
        saved["links"] = _packed((links + 1).astype("<u4")) if is_large else (links + 1).tolist()
    if (weights := snapshot.link_weights) is not None:
        saved["weights"] = _packed(weights.astype("<f8")) if is_large else weights.tolist()
    if snapshot.groups is not None:
        saved["groups"] = [[variable + 1 for variable in group] for group in snapshot.groups]
    if (matrix := snapshot.matrix) is not None:
        upper = matrix[_above_diagonal(len(matrix))]
        saved["matrix"] = _packed(upper.astype("<f8")) if is_large else matrix.tolist()
    if (strings := snapshot.strings) is not None:
        saved["strings"] = (
            _packed(np.packbits(strings, axis=1))
            if is_large
            else ["".join(map(str, string)) for string in strings.tolist()]
        )
    return saved


def _above_diagonal(size: int) -> Array:
    return ~np.tri(size, dtype=bool)


def _packed(array: Array) -> dict[str, Any]:
    data = zlib.compress(array.tobytes(), _QUICK)
    return {"count": len(array), "packed": base64.b64encode(data).decode()}


def _unpacked(saved: _Packed, dtype: str, width: int = 1) -> Array:
    """Never inflates more than the count promises, which the caller holds against the limits."""
    size = saved.count * width * np.dtype(dtype).itemsize
    try:
        inflater = zlib.decompressobj()
        data = inflater.decompress(base64.b64decode(saved.packed, validate=True), size + 1)
    except (ValueError, zlib.error) as error:
        raise InputError(f"its packed data is damaged ({error})") from error
    _require(len(data) == size and inflater.eof, "its packed data does not match its count")
    return np.frombuffer(data, dtype).reshape(-1, width)


def _require(condition: object, fault: str) -> None:
    if not condition:
        raise InputError(fault)


def from_saved(data: object) -> OutsideResult:
    try:
        saved = msgspec.convert(data, _Result)
        budget = Budget()
        snapshots = tuple(_snapshot(each, saved.variables, budget) for each in saved.snapshots)
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"The saved result cannot be read: {str(error).rstrip('.')}.") from error
    return OutsideResult(saved.title, saved.variables, snapshots)


def _snapshot(saved: _Snapshot, variables: int, budget: Budget) -> Snapshot:
    parts = saved.links, saved.groups, saved.matrix, saved.strings
    _require(parts.count(None) == 3, "a snapshot needs one of links, groups, matrix and strings")
    _require(saved.weights is None or saved.links is not None, "only links have weights")
    if saved.groups is not None:
        limits.require(len(saved.groups), limits.BLOCKS, "groups")
        budget.spend(members=sum(map(len, saved.groups)))
        for group in saved.groups:
            _require(0 < len(group) == len(set(group)), "a group is empty, or has a variable twice")
            _require(max(group) <= variables, f"a group is past the {variables:,} variables")
        groups = [[variable - 1 for variable in group] for group in saved.groups]
        return Snapshot(label=saved.label, groups=groups)
    if saved.matrix is not None:
        return Snapshot(label=saved.label, matrix=_matrix(saved.matrix, variables, budget))
    if saved.strings is not None:
        return Snapshot(label=saved.label, strings=_strings(saved.strings, variables, budget))
    assert saved.links is not None
    budget.spend(members=2 * _count(saved.links))
    ends = _unpacked(saved.links, "<u4", 2) if isinstance(saved.links, _Packed) else saved.links
    links = np.array(ends, np.int64).reshape(-1, 2) - 1
    _require(((links >= 0) & (links < variables)).all(), f"a link is past {variables:,} variables")
    are_sorted = (links[:, 0] < links[:, 1]).all() and (np.diff(link_keys(links)) > 0).all()
    _require(are_sorted, "its links must be distinct and in ascending order")
    weights = None
    if (given := saved.weights) is not None:
        _require(_count(given) == len(links), "its links and weights differ in number")
        weights = _finite(_unpacked(given, "<f8") if isinstance(given, _Packed) else given).ravel()
    return Snapshot(label=saved.label, links=links, link_weights=weights)


def _count(saved: list[Any] | _Packed) -> int:
    return saved.count if isinstance(saved, _Packed) else len(saved)


def _finite(numbers: Array | list[Any]) -> Floats:
    values = np.array(numbers, np.float64)
    _require((np.abs(values) <= limits.MAGNITUDE).all(), "a weight is no number, or too large")
    return values


def _matrix(saved: list[list[float]] | _Packed, variables: int, budget: Budget) -> Floats:
    budget.spend(cells=variables**2)
    wrong_size = f"its matrix is not for {variables:,} variables"
    if isinstance(saved, _Packed):
        _require(saved.count == variables * (variables - 1) // 2, wrong_size)
        matrix, above = np.zeros((variables, variables)), _above_diagonal(variables)
        matrix[above] = matrix.T[above] = _finite(_unpacked(saved, "<f8")).ravel()
        return matrix
    _require({len(saved), *map(len, saved)} == {variables}, wrong_size)
    matrix = _finite(saved)
    is_proper = (matrix == matrix.T).all() and not matrix.diagonal().any()
    _require(is_proper, "its matrix must be symmetric, with 0 on the diagonal")
    return matrix


def _strings(saved: list[str] | _Packed, variables: int, budget: Budget) -> Bits:
    _require(_count(saved), "a population is empty")
    limits.require(_count(saved), limits.POPULATION, "strings")
    budget.spend(bits=_count(saved) * variables)
    if isinstance(saved, _Packed):
        return np.unpackbits(_unpacked(saved, "u1", -(-variables // 8)), axis=1, count=variables)
    are_strings = all(len(string) == variables and not string.strip("01") for string in saved)
    _require(are_strings, f"a string is not {variables:,} bits")
    return np.frombuffer("".join(saved).encode(), np.uint8).reshape(-1, variables) & np.uint8(1)
