"""A square of numbers as links or weights, and whether it is a matrix at all."""

import numpy as np

from linkviz.formats.outside.grid import Grid
from linkviz.formats.outside.request import Found, Request
from linkviz.formats.outside.variables import Order, column_order, label_number, phrase
from linkviz.formats.text import Line
from linkviz.methods.outside_result import Snapshot
from linkviz.runtime import limits
from linkviz.runtime.arrays import Flags, Floats
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count

_ROUNDING = 1e-5  # relative: the two halves may have been worked out apart, in single precision
_TELLING_SIZE = 5  # from which random strings are symmetric less than once in a thousand times


def are_bits(values: Floats) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def is_symmetric(values: Floats) -> bool:
    return np.array_equal(values, values.T, equal_nan=True) or np.allclose(
        values, values.T, _ROUNDING, 0, equal_nan=True
    )


def _is_empty_below(values: Floats) -> bool:
    return not np.tril((values != 0) & ~np.isnan(values), -1).any()


def matrix_or_strings(bits: Floats, request: Request) -> tuple[str, str]:
    """What a square of 0 and 1 is, and why."""
    has_one_diagonal = len(set(bits.diagonal())) == 1
    is_telling = has_one_diagonal or len(bits) >= _TELLING_SIZE
    if is_symmetric(bits):
        if is_telling and not bits.all():  # as a population is once it has converged
            return "matrix", "since it is symmetric"
    elif _is_empty_below(bits) or _is_empty_below(bits.T):
        if is_telling:
            return "matrix", ""
    elif not has_one_diagonal or (bits == bits[0]).mean() > 0.5 < bits.mean():
        return "strings", "since it is not symmetric, as a matrix would be"
    cause = f"Its {len(bits):,} rows of {len(bits):,} bits could be a matrix of links, or strings."
    raise request.question(cause, "matrix", "strings")


def found_matrix(grid: Grid, request: Request, reason: str = "") -> Found:
    rows, columns = grid.values.shape
    if rows != columns:
        problem = f" The problem has {request.size:,} variables." if request.size else ""
        raise InputError(
            f"A matrix is square, but this has {count(rows, 'row')} "
            f"and {count(columns, 'column')}.{problem}"
        )
    request.require_size(rows, "The matrix is")
    row_order, order = _orders(grid, request)
    values, lines = grid.values, grid.lines
    if row_order != order.variables:  # a triangle or a diagonal shows only once these agree
        places = np.argsort(row_order)[order.variables]
        values, lines = values[places], [lines[place] for place in places]
    values, remark = _symmetric(values, lines)
    if order.variables != sorted(order.variables):
        places = np.argsort(order.variables)
        values = values[np.ix_(places, places)]
    if are_bits(values):
        limits.require(int(np.count_nonzero(values)) // 2, limits.PAIRS, "links")
        links = np.ascontiguousarray(np.argwhere(np.triu(values)), np.int64)
        what, snapshot = "a 0/1 matrix", Snapshot(links=links)
    else:
        what, snapshot = "a weighted matrix", Snapshot(matrix=np.ascontiguousarray(values))
    taken_as = phrase(what, reason, remark, order.remark)
    return Found((snapshot,), rows, order.names if any(order.names) else (), taken_as, "matrix")


def _orders(grid: Grid, request: Request) -> tuple[list[int], Order]:
    """The variables of the rows, and of the columns."""
    size, titles, labels = len(grid.values), grid.header.fields, grid.labels
    if titles and len(titles) != size:
        grid.header.fail(f"it names {count(len(titles), 'column')}, but there are {size:,}.")
    if not (titles or labels):
        return list(range(size)), Order(list(range(size)))
    order = column_order(titles or labels, grid.header.number, request)
    if not (titles and labels) or labels == titles:
        return order.variables, order
    variable = dict(zip(map(str.casefold, titles), order.variables, strict=True))
    if sorted(map(str.casefold, labels)) == sorted(variable):
        return [variable[label.casefold()] for label in labels], order
    if sorted(labels) == sorted(set(titles)):  # names that differ only in case
        return [order.variables[titles.index(label)] for label in labels], order
    numbers = [label_number(label) for label in labels]
    if numbers in (list(range(size)), list(range(1, size + 1))):  # an index, which names nothing
        return order.variables, order
    named = column_order(labels, 0, request)
    if [label_number(title) for title in titles] == list(range(size)):
        return named.variables, named
    if named.names:
        at = next((at for at, label in enumerate(labels) if label not in titles), 0)
        Line(grid.lines[at], []).fail(f"no column is headed “{labels[at][:30]}”, as this row is.")
    return named.variables, order


def _symmetric(given: Floats, lines: list[int]) -> tuple[Floats, str]:
    """The matrix with both halves, no gaps and 0 on its diagonal, and what that took."""
    values = given + 0.0  # a copy, without -0
    np.fill_diagonal(values, 0)
    _refuse(np.abs(values) > limits.MAGNITUDE, lines, "is infinite, or too large")
    remark = ""
    if not is_symmetric(values):
        for half, triangle in ("upper", values), ("lower", values.T):
            if _is_empty_below(triangle):
                upper = np.triu(triangle, 1)
                values, remark = upper + upper.T, f"from its {half} triangle"
                break
        else:
            gaps = np.isnan(values)
            _refuse(gaps & ~gaps.T, lines, "has no value, though its mirror image has one")
            remark = "not symmetric, so each pair has the larger of its two values"
    if gaps_count := int(np.isnan(values).sum()) // 2:
        remark = phrase(remark, f"with 0 for {count(gaps_count, 'pair')} without a value")
        values = np.nan_to_num(values)
    return np.maximum(values, values.T), remark


def _refuse(faulty: Flags, lines: list[int], fault: str) -> None:
    if faulty.any():
        row, column = divmod(int(faulty.argmax()), len(faulty))
        if lines:
            Line(lines[row], []).fail(f"the matrix's column {column + 1} {fault}.")
        raise InputError(f"Row {row + 1}, column {column + 1} {fault}.")
