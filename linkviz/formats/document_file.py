"""The .linkviz file: JSON that counts variables from 1. Reading one never runs code."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from linkviz.analysis.hiding import Answer
from linkviz.document.markup import escape
from linkviz.document.model import Advance, Document, KnobName, Point, Scene, Shows
from linkviz.formats.files import write_bytes
from linkviz.formats.outside.saved import from_saved, to_saved
from linkviz.formats.saved_experiment import SavedExperiment, packed, unpacked
from linkviz.formats.saved_settings import read_settings, relative, saved_settings
from linkviz.formats.text import checked_name
from linkviz.optimisers.settings import Entrant, Race, Terms
from linkviz.problem.blackbox import NO_FITNESS, BlackBox
from linkviz.problem.block import Block
from linkviz.problem.code import FileFunction, IohProblem
from linkviz.problem.functions import BY_ONES, TABLE
from linkviz.problem.model import Problem
from linkviz.runtime import limits
from linkviz.runtime.arrays import Link
from linkviz.runtime.errors import InputError
from linkviz.runtime.user_code import TIMEOUT

VERSION = 2
SUFFIX = ".linkviz"
_SCENE_VARIABLES = "selected", "spotlight"
_FARTHEST = 10_000_000  # of a position: far past any layout, and still safe to draw


class _Record(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A misspelt key is an error, since ignoring it would change the problem."""


class _Block(_Record, kw_only=True):
    name: str = ""
    function: str = ""
    values: tuple[float, ...] = ()
    table: tuple[float, ...] = ()
    variables: tuple[int, ...]
    weight: float = 1.0
    negated: tuple[int, ...] = ()


class _Fitness(_Record):
    """A black box: a Python function, an IOHexperimenter problem or, with neither, none."""

    file: str = ""
    function: str = ""
    batched: bool = False
    timeout: float = TIMEOUT
    ioh: int = 0
    instance: int = 1
    negated: tuple[int, ...] = ()


class _Race(_Record):
    entrants: tuple[str, ...] = ()
    budget: int | None = None
    target: float | None = None
    population: int | None = None
    seeds: int | None = None
    seed: int = Race.seed


class _Content(_Record, kw_only=True):
    title: str = ""
    notes: str = ""
    variables: int
    names: tuple[str, ...] = ()
    blocks: tuple[_Block, ...] = ()
    fitness: _Fitness | None = None
    run: dict[str, Any] = {}
    optima: dict[str, Any] = {}
    race: _Race | None = None
    found: dict[str, Any] | None = None
    positions: tuple[Point, ...] = ()
    pinned: tuple[int, ...] = ()


class _Scene(_Record, kw_only=True):
    title: str = ""
    caption: str = ""
    notes: str = ""
    workspace: str = "detect"
    view: str = ""
    state: dict[str, Any] = {}
    step: int = 0
    part: int | None = None
    selected: tuple[int, ...] = ()
    link: tuple[int, int] | None = None
    answer: Answer = "shown"
    guesses: tuple[tuple[int, int], ...] = ()
    experiment: int = 0  # among the file's, from 1
    shows: Shows = "both"
    knobs: tuple[KnobName, ...] = ()
    advance: Advance = "scene"
    spotlight: tuple[int, ...] = ()
    content: _Content | None = None  # None: as in the scene before, or else the document's own


class _File(_Content, kw_only=True):
    format: str
    version: int
    workspace: str = ""
    scenes: tuple[_Scene, ...] = ()
    experiments: tuple[SavedExperiment, ...] = ()


class _Stamp(msgspec.Struct):
    format: str = ""
    version: int = 0


def save_document(document: Document, path: Path) -> bytes:
    """Returns what was written."""
    data = format_document(document, path.resolve().parent).encode(errors="replace")
    limits.require(len(data), limits.FILE_BYTES, "bytes")  # or it could not be opened again
    write_bytes(path, data)
    return data


def format_document(document: Document, folder: Path) -> str:
    """`folder` is where the file will lie: the path of a fitness file is kept relative to it."""
    scenes, before = [], document.content
    experiments = list(dict.fromkeys(filter(None, (s.experiment for s in document.scenes))))
    for scene in document.scenes:
        content = None if scene.document == before else _content(scene.document, folder)
        state: dict[str, Any] = vars(scene) | {"content": content}
        state |= {key: _from_one(state[key]) for key in _SCENE_VARIABLES}
        state["link"] = scene.link and _from_one(scene.link)
        state["guesses"] = tuple(map(_from_one, scene.guesses))
        state["experiment"] = experiments.index(scene.experiment) + 1 if scene.experiment else 0
        before = state.pop("document")
        scenes.append(_Scene(**state))
    entries = {"format": "linkviz", "version": VERSION}
    entries |= {"workspace": document.workspace} if document.workspace else {}
    entries |= msgspec.to_builtins(_content(document, folder), enc_hook=_plain_number)
    entries |= {"scenes": scenes} if scenes else {}
    entries |= {"experiments": list(map(packed, experiments))} if experiments else {}
    body = ",\n".join(f'  "{key}": {_lines(value)}' for key, value in entries.items())
    return "{\n" + body + "\n}\n"


def parse_document(text: str, folder: Path) -> Document:
    try:
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format != "linkviz":
            raise InputError('It is not a linkviz document: that needs "format": "linkviz".')
        if stamp.version > VERSION:
            raise InputError(
                f"It was saved by a newer linkviz (format version {stamp.version}; "
                f"this one reads up to {VERSION}). Upgrade linkviz to open it."
            )
        file = msgspec.json.decode(text, type=_File)
        if file.version < 1:
            raise InputError(f"There is no format version {file.version}.")
        document = _document(file, folder)
        before = document.content
        scenes, experiments = [], [None, *unpacked(file.experiments)]
        for scene in file.scenes:
            state = msgspec.structs.asdict(scene)
            if content := state.pop("content"):
                before = _document(content, folder)
            state |= {key: _from_zero(state[key], before.problem, key) for key in _SCENE_VARIABLES}
            if scene.link:
                state["link"] = tuple(sorted(_from_zero(scene.link, before.problem, "link")))
            state["guesses"] = _guesses(scene.guesses, before.problem)
            if not 0 <= scene.experiment < len(experiments):
                raise InputError(f"There is no experiment {scene.experiment} among “experiments”.")
            state["experiment"] = experiments[scene.experiment]
            if file.version == 1:
                state["view"], state["state"] = _unpacked(scene.view)
                state |= {key: escape(state[key]) for key in ("title", "caption")}  # no markup yet
            scenes.append(Scene(before, **state))
    except RecursionError:
        raise InputError("It is nested too deeply to be a document.") from None
    except msgspec.DecodeError as error:
        raise InputError(f"{_with_line(str(error), text)}.") from error
    return replace(document, scenes=tuple(scenes), workspace=file.workspace)


def _unpacked(view: str) -> tuple[str, dict[str, Any]]:
    """Version 1 kept a view's state in its name, as "heatmaps:show=phi" or "search:1,5"."""
    name, _, packed = view.partition(":")
    if name == "search" and packed:
        return name, {"optima": [int(number) for number in re.findall(r"[1-9]\d{0,8}", packed)]}
    return name, dict(re.findall(r"(\w+)=([^,]*)", packed))


def _with_line(message: str, text: str) -> str:
    def line(match: re.Match[str]) -> str:
        return f"line {text.encode()[: int(match[1])].count(10) + 1}"

    return re.sub(r"byte (\d+)", line, message)


def _lines(value: object) -> str:
    """One line of JSON, or a line for each record of a list."""
    if isinstance(value, list | tuple) and value and isinstance(value[0], dict | msgspec.Struct):
        return "[\n    " + ",\n    ".join(map(_lines, value)) + "\n  ]"
    encoded = msgspec.json.encode(value, enc_hook=_plain_number)
    return msgspec.json.format(encoded, indent=0).decode()


def _plain_number(value: np.generic) -> object:
    return value.item()


def _from_one(variables: Any) -> tuple[int, ...]:
    return tuple(int(variable) + 1 for variable in variables)


def _from_zero(numbers: tuple[int, ...], problem: Problem, key: str) -> tuple[int, ...]:
    if not all(1 <= number <= problem.variables for number in numbers):
        raise InputError(f"“{key}” must name variables from 1 to {problem.variables}.")
    return tuple(number - 1 for number in numbers)


def _guesses(pairs: tuple[Link, ...], problem: Problem) -> tuple[Link, ...]:
    if any(i == j for i, j in pairs):
        raise InputError("Each of the “guesses” must name two different variables.")
    ends = (_from_zero(pair, problem, "guesses") for pair in pairs)
    return tuple(dict.fromkeys((min(pair), max(pair)) for pair in ends))


def _content(document: Document, folder: Path) -> _Content:
    problem = document.problem
    blocks = (
        _Block(
            name=block.name,
            function="" if block.values else block.function,
            values=() if block.is_table else block.values,
            table=block.values if block.is_table else (),
            variables=_from_one(block.variables),
            weight=block.weight,
            negated=_from_one(sorted(block.negated)),
        )
        for block in problem.blocks
    )

    return _Content(
        title=document.title,
        notes=document.notes,
        variables=problem.variables,
        names=problem.names,
        blocks=tuple(blocks),
        fitness=_fitness(problem.box, folder) if problem.box else None,
        run=saved_settings(document.run, Document().run, folder),
        optima=saved_settings(document.optima, Document().optima, folder),
        race=None if document.race == Race() else _saved_race(document.race),
        found=to_saved(document.found) if document.found else None,
        positions=document.positions,
        pinned=_from_one(sorted(document.pinned)),
    )


def _saved_race(race: Race) -> _Race:
    names = tuple(entrant.name for entrant in race.entrants)
    return _Race(names, **vars(race.terms), seeds=race.seeds, seed=race.seed)


def _race(saved: _Race) -> Race:
    terms = Terms(saved.budget, saved.target, saved.population)
    return Race(tuple(map(Entrant.named, saved.entrants)), terms, saved.seeds, saved.seed)


def _fitness(box: BlackBox, folder: Path) -> _Fitness:
    negated = _from_one(sorted(box.negated))
    match function := box.function:
        case FileFunction():
            file = relative(function.path, folder)
            return _Fitness(
                file, function.name, function.batched, function.timeout, negated=negated
            )
        case IohProblem():
            return _Fitness(ioh=function.number, instance=function.instance, negated=negated)
    return _Fitness()  # a function that lives only in a script cannot be saved


def _box(fitness: _Fitness, variables: int, folder: Path) -> BlackBox:
    negated = frozenset(_from_zero(fitness.negated, Problem(variables), "negated"))
    if fitness.file:
        path = Path(os.path.normpath(folder / fitness.file))
        function = FileFunction(
            path=path, name=fitness.function, batched=fitness.batched, timeout=fitness.timeout
        )
        return BlackBox(function, batched=True, negated=negated)
    if fitness.ioh:
        problem = IohProblem(number=fitness.ioh, instance=fitness.instance, variables=variables)
        return BlackBox(problem, batched=True, negated=negated)
    return NO_FITNESS


def _block(number: int, record: _Block) -> Block:
    function = record.function.strip().lower()
    function = function.removesuffix(str(len(record.variables)))
    implied = TABLE if record.table else BY_ONES if record.values else ""
    kinds = {function, implied} - {""}
    try:
        if (record.table and record.values) or len(kinds) != 1:
            raise InputError("Give exactly one of “function”, “values” and “table”.")
        variables, negated = ([v - 1 for v in vs] for vs in (record.variables, record.negated))
        values = record.table or record.values
        name = checked_name(record.name)
        return Block(tuple(variables), kinds.pop(), values, record.weight, frozenset(negated), name)
    except InputError as error:
        raise InputError(f"Block {number}: {error}") from error


def _document(content: _Content, folder: Path) -> Document:
    limits.require(len(content.blocks), limits.BLOCKS, "blocks")
    problem = Problem(
        content.variables,
        tuple(_block(number, record) for number, record in enumerate(content.blocks, start=1)),
        tuple(map(checked_name, content.names)),
        _box(content.fitness, content.variables, folder) if content.fitness else None,
    )
    if content.positions and len(content.positions) != problem.variables:
        raise InputError(
            f"There are {len(content.positions)} positions for {problem.variables} variables."
        )
    if not all(abs(part) <= _FARTHEST for position in content.positions for part in position):
        raise InputError(f"Positions must lie within ±{_FARTHEST:,}.")

    found = None if content.found is None else from_saved(content.found)
    return Document(
        problem=problem,
        found=found,
        positions=content.positions,
        pinned=frozenset(_from_zero(content.pinned, problem, "pinned")),
        run=read_settings(content.run, Document().run, problem, folder, found),
        optima=read_settings(content.optima, Document().optima, problem, folder),
        race=_race(content.race or _Race()),
        title=content.title,
        notes=content.notes,
    )
