"""Arrays in NumPy's and MATLAB's binary files. Nothing in them is ever unpickled."""

import zipfile
from math import prod
from pathlib import Path
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from linkviz.formats.outside.grid import Grid
from linkviz.formats.outside.matrices import are_bits, found_matrix, is_symmetric, matrix_or_strings
from linkviz.formats.outside.populations import found_population
from linkviz.formats.outside.request import Found, Request
from linkviz.formats.outside.sizes import Budget
from linkviz.formats.outside.texts import read_result_text
from linkviz.formats.text import Line
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

Array = NDArray[Any]
SUFFIXES = (".npy", ".npz", ".mat")
_NPY, _ZIP, _MATLAB = b"\x93NUMPY", b"PK\x03\x04", b"MATLAB "
_LIST_COLUMNS = 3  # two ends and a weight


def load_array(path: Path) -> Array | None:
    """The one array in a binary file, or None for a file of another kind."""
    try:
        with path.open("rb") as file:
            start = file.peek(128)
            if start.startswith(_NPY):
                return _npy(file)
            if start.startswith(_ZIP) and path.suffix.lower() == ".npz":
                with zipfile.ZipFile(file) as archive:
                    _require_one([name.removesuffix(".npy") for name in archive.namelist()])
                    with archive.open(archive.namelist()[0]) as member:
                        return _npy(member)
            if start.startswith(_MATLAB) and b"MAT-file" in start[:128]:
                return _mat(path, start)
    except InputError:
        raise
    except Exception as error:  # these libraries have no one error for a damaged file
        if isinstance(error, OSError) and error.strerror:
            raise InputError(f"Cannot read it: {error.strerror}.") from error
        raise InputError(f"The array is cut short or damaged ({error}).") from error
    return None


def _require_one(names: list[str]) -> None:
    if len(names) != 1:
        held = f" ({listing(names)})" if names else ""
        raise InputError(f"It holds {len(names)} arrays{held}. Save the result alone.")


def _require_shape(shape: tuple[int, ...]) -> None:
    if len(shape) != 2:
        raise InputError(f"The array's shape is {shape}, but a result has rows and columns.")
    Budget().spend(cells=prod(shape))


def _npy(file: IO[bytes]) -> Array:
    is_first_version = npy.read_magic(file) == (1, 0)
    read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read_header(file)
    if dtype.kind not in "biuf":
        raise InputError(f"The array holds {dtype.name}, and not plain numbers.")
    _require_shape(shape)
    file.seek(0)
    return npy.read_array(file, allow_pickle=False)


def _mat(path: Path, start: bytes) -> Array:
    from scipy.io import loadmat, whosmat

    if start.startswith(b"MATLAB 7.3"):
        raise InputError("MATLAB's version 7.3 is not read. Save it with -v7, or writematrix.")
    held = whosmat(str(path))
    _require_one([name for name, _, _ in held])
    name, shape, kind = held[0]
    if kind in ("cell", "struct", "char", "object", "function", "opaque", "unknown"):
        raise InputError(f"“{name}” is a {kind} array, and not plain numbers.")
    _require_shape(shape)
    array: Any = loadmat(str(path))[name]
    if array.dtype.kind not in "biuf":
        raise InputError(f"“{name}” holds {array.dtype.name}, and not plain numbers.")
    return np.asarray(array.toarray() if hasattr(array, "toarray") else array)


def _is_matrix(values: Array) -> bool:
    rows, columns = values.shape
    if columns <= _LIST_COLUMNS:
        return rows == columns and is_symmetric(values)
    if (values != np.round(values)).any():
        return True
    # Whole numbers may be groups, in which none comes twice.
    return rows == columns and bool((np.diff(np.sort(values)) == 0).any())


def read_array(array: Array, request: Request) -> Found:
    values = np.ascontiguousarray(array, np.float64)
    rows, columns = values.shape
    kind, reason = request.kind, ""
    is_small = columns <= _LIST_COLUMNS and columns != request.size
    if not kind and values.size:
        if rows == columns and are_bits(values):
            kind, reason = matrix_or_strings(values, request)
        elif are_bits(values) and not is_small:
            kind = "strings"
        elif _is_matrix(values):
            kind = "matrix"
    if kind == "matrix" and values.size:
        return found_matrix(Grid(values, [], Line(0, []), []), request, reason)
    if kind == "strings" and values.size:
        if not are_bits(values):
            raise InputError("The array has other values than 0 and 1, so it holds no strings.")
        return found_population(values.astype(np.uint8), request, reason)
    limits.require(values.size, _LIST_COLUMNS * limits.FILE_LINES, "numbers in a list")
    lines = (" ".join(repr(value).removesuffix(".0") for value in row) for row in values.tolist())
    return read_result_text("\n".join(lines) or "[]", request)
