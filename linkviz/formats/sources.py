"""From a PROBLEM, in any of its forms, to a document."""

import os
import re
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

import msgspec

from linkviz.document.edits import names_a_family, with_optimum_moved
from linkviz.document.layout import as_points, lay_out
from linkviz.document.model import Document
from linkviz.formats.document_file import SUFFIX, parse_document
from linkviz.formats.instances import format_named
from linkviz.formats.instances.format import Source
from linkviz.formats.instances.recognition import recognise
from linkviz.formats.instances.results import is_run_report
from linkviz.formats.optima import Strings, parse_strings
from linkviz.formats.outside.request import ReadResult
from linkviz.formats.text import ending, is_whole, read_text
from linkviz.methods.registry import FOR_OPTIMA
from linkviz.methods.settings import Settings
from linkviz.methods.snapshots import interpret
from linkviz.problem.blackbox import NO_FITNESS, BlackBox
from linkviz.problem.block import Block
from linkviz.problem.code import FileFunction, IohProblem, with_consent
from linkviz.problem.edits import has_same_terms
from linkviz.problem.formula import parse_formula
from linkviz.problem.generators import FAMILIES, generate, parse_call
from linkviz.problem.model import Problem
from linkviz.problem.pbo import require_pbo_problem
from linkviz.runtime.arrays import NO_LINKS, link_tuples
from linkviz.runtime.errors import InputError
from linkviz.runtime.user_code import FUNCTION_IN_FILE, TIMEOUT

DOCUMENT = "linkviz"  # as the name of a format

_MOST_LAID_OUT = 20_000  # links; with more the layout is a ring anyway
_IOH = re.compile(r"ioh:(\d{1,9})(?::(\d{1,9}))?", re.IGNORECASE)


@dataclass(frozen=True)
class Reading:
    """How to take a PROBLEM."""

    format: str = ""  # empty: recognised by content
    flip: bool = False  # maximise −f
    function: str = "trap"  # for lists of blocks and graphs
    variables: int | None = None  # of a black box
    batched: bool = False
    timeout: float = TIMEOUT
    run_code: bool = False  # whether a document may run the Python file that it names
    mask: bool = False  # move the optimum


@dataclass(frozen=True)
class Opened:
    document: Document
    format: str = ""  # empty unless it came from a file
    taken_as: str = ""  # for another program's file: its format, and what is maximised
    path: Path | None = None  # for a document taken as it is: where Save writes


def open_source(source: str | os.PathLike[str], reading: Reading | None = None) -> Opened:
    reading = reading or Reading()
    text = os.fspath(source)
    file, pick = split_pick(text)
    if not isinstance(source, str) or os.path.exists(file):  # noqa: PTH110 - a formula is no path
        opened = _open_file(Path(file), pick, reading)
    else:
        opened = Opened(_open_text(text.strip(), reading))
    problem = opened.document.problem
    if reading.flip:
        if problem.box:
            raise InputError("A black box cannot be flipped. Negate what its function returns.")
        problem = replace(
            problem, blocks=tuple(replace(b, weight=-b.weight) for b in problem.blocks)
        )
    document = replace(opened.document, problem=problem)
    if reading.flip and not opened.format and parse_call(text):
        document = replace(document, title=f"−{document.title}")  # it is no longer that family's
    if reading.mask:
        document = with_optimum_moved(document)
    return replace(opened, document=document.with_consent() if reading.run_code else document)


def split_pick(source: str) -> tuple[str, int | None]:
    """FILE:3 as the file and the number of the problem in it. Anything else picks none."""
    file, _, number = source.rpartition(":")
    is_pick = is_whole(number) and not _IOH.fullmatch(source) and os.path.isfile(file)  # noqa: PTH113
    return (file, int(number)) if is_pick and not os.path.exists(source) else (source, None)  # noqa: PTH110


def bundled(folder: str) -> dict[str, Traversable]:
    """The examples or the lessons, by name."""
    entries = sorted(files("linkviz.resources").joinpath(folder).iterdir(), key=lambda e: e.name)
    return {entry.name.removesuffix(SUFFIX): entry for entry in entries}


@cache
def bundled_titles(folder: str) -> dict[str, str]:
    return {
        name: msgspec.json.decode(entry.read_bytes())["title"]
        for name, entry in bundled(folder).items()
    }


def names_a_structure(title: str) -> bool:
    """Whether it is a family's or an example's, and so true only of certain blocks."""
    return names_a_family(title) or title in bundled_titles("examples").values()


def without_outdated_title(before: Document, after: Document) -> Document:
    if after.title != before.title or not names_a_structure(after.title):
        return after
    return after if has_same_terms(before.problem, after.problem) else replace(after, title="")


def read_strings(path: Path) -> Strings:
    try:
        return parse_strings(read_text(path))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def optima_document(strings: Strings) -> Document:
    """A document for optima that come with no fitness function."""
    problem = Problem(len(strings.lines[0]), names=strings.names, box=NO_FITNESS)
    return Document(problem, optima=Settings(FOR_OPTIMA.name, strings=strings.lines))


def is_result(path: Path) -> bool:
    """Whether it is evidently another program's result, and no problem."""
    from linkviz.formats.outside.recognition import is_outside_only

    return is_outside_only(path)


def outside_document(read: ReadResult) -> Document:
    """For a result that comes with no problem. Its links decide the layout."""
    result, size = read.result, read.result.variables
    links = (
        interpret(result.snapshots[-1], size)[1]
        if result.snapshots[-1].strings is None
        else NO_LINKS
    )
    pairs = tuple(Block(link, "parity") for link in link_tuples(links[:_MOST_LAID_OUT]))
    positions = as_points(lay_out(Problem(size, pairs)))
    problem = Problem(size, names=read.names, box=NO_FITNESS)
    return Document(problem, positions, title=result.title).with_found(result)


def _open_file(path: Path, pick: int | None, reading: Reading) -> Opened:
    name = reading.format.lower()
    place = str(path)
    try:
        if path.suffix == ".py":
            raise InputError(
                f"Name the function too, as in {path.name}:score, and give its number of variables."
            )
        text = read_text(path)
        if not text.strip():
            raise InputError("The file is empty.")
        if name == DOCUMENT or (not name and _is_document(path, text)):
            _require_no_pick(pick)
            document = parse_document(text, path.resolve().parent)
            return Opened(document, DOCUMENT, path=None if reading.flip or reading.mask else path)
        source = Source(
            text, ending(path), reading.function.lower(), path, 1 if pick is None else pick
        )
        name = name or recognise(source)
        taken = format_named(name)
        place = f"{path}, read as {name}"
        problem = taken.read(source)
        if (problems := taken.count_problems(source)) == 1:
            _require_no_pick(pick)
        if isinstance(problem, Strings):
            document = replace(optima_document(problem), title=path.name)
            return Opened(document, name, "a list of optima, with no fitness function")
        if not problem.variables:
            raise InputError("There are no variables.")
    except InputError as error:
        raise InputError(f"{place}: {error}") from error
    sense = f"minimising {taken.maximises}" if reading.flip else f"maximising {taken.maximises}"
    title, taken_as = path.name, f"{taken.title} ({name}), {sense}"
    if problems > 1:
        title += f":{source.pick}"
        taken_as += f". This is problem {source.pick} of {problems}"
        taken_as += "" if pick else f"; {path.name}:2 is the second"
    return Opened(Document(problem, title=title), name, taken_as)


def _require_no_pick(pick: int | None) -> None:
    if pick not in (None, 1):
        raise InputError(f"There is no problem {pick}. The file has only one.")


def _is_document(path: Path, text: str) -> bool:
    if path.suffix.lower() == SUFFIX:
        return True
    if is_run_report(text):
        return False
    opens_object = r"\s*\{" if path.suffix.lower() == ".json" else r'\s*\{\s*["}]'
    return bool(re.match(opens_object, text))


def _open_text(text: str, reading: Reading) -> Document:
    shipped = bundled("examples") | bundled("lessons")
    if text.lower() in shipped:
        return parse_document(shipped[text.lower()].read_text("utf-8"), Path())
    if box := _black_box(text, reading):
        return Document(box, title=Path(text).name)
    if call := parse_call(text):
        return Document(generate(call[0], **call[1]), title=text)
    if "(" in text or re.fullmatch(r"[-+*~=\s\dsxf.]*[sx]\d+[-+*~\s\dsx.]*", text):
        return Document(parse_formula(text))
    close = get_close_matches(text[:100], [*shipped, *FAMILIES], n=1)
    raise InputError(
        f"“{text[:100]}” is not a file, a formula, a generator or an example. "
        + (f"Did you mean {close[0]}?" if close else "Try C4_10 or figure-5.")
    )


def _black_box(text: str, reading: Reading) -> Problem | None:
    python, ioh = FUNCTION_IN_FILE.fullmatch(text[:4096]), _IOH.fullmatch(text)
    if not (python or ioh):
        if text.lower().startswith("ioh:"):
            raise InputError("Give IOH's problem and instance by number: ioh:19 or ioh:19:51.")
        return None
    if not reading.variables or reading.variables < 1:
        raise InputError(f"Say how many variables {text} has, as in --variables 40.")
    function: FileFunction | IohProblem
    if python:
        path = Path(python[1]).expanduser().resolve()
        function = FileFunction(
            path=path, name=python[2], batched=reading.batched, timeout=reading.timeout
        )
    else:
        assert ioh
        require_pbo_problem(int(ioh[1]), reading.variables)
        function = IohProblem(
            number=int(ioh[1]), instance=int(ioh[2] or 1), variables=reading.variables
        )
    # Naming a function is agreeing to run it.
    return with_consent(Problem(reading.variables, box=BlackBox(function, batched=True)))
