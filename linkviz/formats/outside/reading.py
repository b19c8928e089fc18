"""From a file, a folder or pasted text to a result."""

from dataclasses import replace
from pathlib import Path

from linkviz.formats.outside.arrays import load_array, read_array
from linkviz.formats.outside.folders import read_folder
from linkviz.formats.outside.request import Found, ReadResult, Request, placed
from linkviz.formats.outside.sizes import TEXT_BYTES
from linkviz.formats.outside.texts import read_result_text
from linkviz.formats.text import read_text
from linkviz.methods.outside_result import OutsideResult
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError

_COMPRESSED = (".gz", ".bz2", ".xz")
_MATRIX_EXPORTS = (".matrix.csv", ".consensus.csv", ".consensus.npy")


def read_outside(path: Path, problem: Problem | None, as_: str = "") -> ReadResult:
    """`as_` imposes a kind of result, a way of counting, or both, as in “groups,from-1”."""
    request = Request(problem).told(as_)
    try:
        is_folder = path.is_dir()
        found = read_folder(path, request, _read_file) if is_folder else _read_file(path, request)
    except OSError as error:
        raise InputError(f"{path}: Cannot read it: {error.strerror or error}.") from error
    except InputError as error:
        raise placed(error, path) from error
    return _result(found, path.name or path.resolve().name)


def parse_outside(
    text: str, problem: Problem | None, as_: str = "", title: str = "Pasted result"
) -> ReadResult:
    limits.require(len(text), TEXT_BYTES, "characters")
    return _result(read_result_text(text.removeprefix("\ufeff"), Request(problem).told(as_)), title)


def _read_file(path: Path, request: Request) -> Found:
    plain = path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path
    request = replace(request, suffix=plain.suffix.lower())
    if not request.kind and plain.name.lower().endswith(_MATRIX_EXPORTS):
        request = replace(request, kind="matrix")
    if (array := load_array(path)) is not None:
        return read_array(array, request)
    return read_result_text(read_text(path, TEXT_BYTES), request)


def _result(found: Found, title: str) -> ReadResult:
    return ReadResult(
        OutsideResult(title, found.variables, found.snapshots), found.names, found.taken_as
    )
