"""A folder with a file for each generation."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from linkviz.formats.outside.request import AmbiguousError, Found, Request, placed
from linkviz.formats.outside.sizes import GENERATIONS, Budget
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count, listing

_DIGITS = re.compile(r"\d+")
_STRAY = re.compile(
    r"[.~_].*|(readme|licen[cs]e|notes|thumbs|desktop)\b.*"
    r"|.*(~|\.(md|png|jpe?g|svg|pdf|gif|py|ipynb|r|m|sh|html|linkviz|bak))",
    re.IGNORECASE,
)
_CONTENTS = {"strings": "populations", "matrix": "matrices", "links": "links", "groups": "groups"}

Reader = Callable[[Path, Request], Found]


def read_folder(folder: Path, request: Request, read_file: Reader) -> Found:
    files, left_out = _series(folder)
    found = _read_all(files, request, read_file)
    first = found[0]
    # Without a problem, a list is only as large as the last variable that it happens to name.
    is_sized = first.kind in ("strings", "matrix")
    for file, each in zip(files, found, strict=True):
        if len(each.snapshots) > 1:
            raise InputError(f"{file.name} has generations of its own. Open it alone.")
        if each.kind != first.kind:
            raise InputError(
                f"{file.name} is read as {each.kind}, but {files[0].name} as {first.kind}."
            )
        if is_sized and each.variables != first.variables:
            raise InputError(
                f"{file.name} is for {count(each.variables, 'variable')}, "
                f"but {files[0].name} is for {first.variables:,}."
            )
        if not request.problem and each.names != first.names:
            raise InputError(
                f"{file.name} names its variables otherwise than {files[0].name}. "
                "Open their problem first."
            )
    snapshots = tuple(
        replace(each.snapshots[0], label=label)
        for each, label in zip(found, _labels(files), strict=True)
    )
    taken_as = f"{count(len(files), 'generation')} of {_CONTENTS[first.kind]}"
    taken_as += f", the first being {first.taken_as}" if first.kind != "strings" else ""
    taken_as += f"; without {listing(left_out, 3)}" if left_out else ""
    variables = max(each.variables for each in found)
    return Found(snapshots, variables, first.names, taken_as, first.kind)


def _series(folder: Path) -> tuple[list[Path], list[str]]:
    """The files of the generations in order, and the names of others that might have been."""
    try:
        files = [f for f in folder.iterdir() if not _STRAY.fullmatch(f.name) and f.is_file()]
    except OSError as error:
        raise InputError(f"Cannot read it: {error.strerror or error}.") from error
    if not files:
        raise InputError("The folder has no populations or matrices.")
    files.sort(key=_natural_order)
    patterns = Counter(_pattern(file) for file in files if _DIGITS.search(file.stem))
    series = [pattern for pattern, uses in patterns.items() if uses > 1]
    if len(series) > 1:
        raise InputError(f"It has several series of files: {listing(series)}. Give each a folder.")
    chosen = [file for file in files if not series or _pattern(file) == series[0]]
    limits.require(len(chosen), GENERATIONS, "generations")
    return chosen, sorted(file.name for file in set(files) - set(chosen))


def _pattern(file: Path) -> str:
    return _DIGITS.sub("*", file.name.lower())


def _natural_order(file: Path) -> list[int | str]:
    parts = re.split(r"(\d+)", file.name.lower())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)]


def _labels(files: list[Path]) -> list[str]:
    """The number that tells the files apart, such as 12 in run3_gen012.csv, or else their names."""
    numbers = [_DIGITS.findall(file.stem) for file in files]
    for place in reversed(list(zip(*numbers, strict=False))):
        if len(set(labels := [str(int(number)) for number in place])) == len(files):
            return labels
    return [file.stem for file in files]


def _read_all(files: list[Path], request: Request, read_file: Reader) -> list[Found]:
    """What one file leaves open, such as how it counts, the others tell."""
    budget = Budget()

    def read(file: Path, request: Request) -> Found:
        try:
            return read_file(file, request)
        except InputError as error:
            raise placed(error, file.name) from error

    found: dict[Path, Found] = {}
    for file in files:
        try:
            found[file] = read(file, request)
        except AmbiguousError:
            continue
        budget.spend_on(found[file].snapshots)
    kinds = {each.kind for each in found.values()}
    countings = {each.counting for each in found.values()} - {""}
    if len(countings) > 1 and request.problem:
        raise InputError("Some of its files count from 0, and others from 1.")
    # Late populations may look like a matrix, and groups of two like links.
    wider = next((kind for kind in ("strings", "groups") if kind in kinds), min(kinds, default=""))
    counting = min(countings, default="")
    settled = replace(request, kind=request.kind or wider, counting=request.counting or counting)
    for file in files:
        each = found.get(file)
        is_narrower = each and (each.kind, wider) in (("matrix", "strings"), ("links", "groups"))
        if each and is_narrower:
            snapshot = each.snapshots[0]
            is_narrower = snapshot.matrix is None and snapshot.link_weights is None
        if not each or is_narrower or each.counting not in ("", counting):
            found[file] = read(file, settled)
            budget.spend_on(found[file].snapshots)
    return [found[file] for file in files]
