"""The arguments that several commands share, and how they become a document and its settings."""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from typer import Argument, Option

from linkviz.cli.terminal import note
from linkviz.formats.instances import FORMATS
from linkviz.formats.sources import Opened, Reading, open_source, optima_document, read_strings
from linkviz.methods.registry import METHODS, method_named
from linkviz.methods.settings import DISTANCES, LINKAGES, Settings, read_population
from linkviz.problem.sandbox import TIMEOUT
from linkviz.runtime.errors import InputError

_PROBLEM = (
    "A file, a family (C4_10), a formula, a generator, an example (figure-5), "
    "my_fitness.py:score or ioh:19."
)
ProblemText = Annotated[str, Argument(metavar="PROBLEM", help=_PROBLEM, show_default=False)]
OptionalProblem = Annotated[str, Argument(metavar="[PROBLEM]", help=_PROBLEM, show_default=False)]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]


def _option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, show_default=False, **more)


_READ, _RUN, _LLLC = "Reading PROBLEM", "The run", "LLLC"


@dataclass(frozen=True)
class ReadOptions:
    format: Annotated[str, _option(_READ, f"One of {', '.join(FORMATS)}.")] = ""
    flip: Annotated[bool, _option(_READ, "Flip the sense: maximise −f.", "--flip")] = False
    function: Annotated[str, _option(_READ, "The sub-function for a list of blocks.")] = "trap"
    variables: Annotated[int | None, _option(_READ, "The size of a black box.")] = None
    batched: Annotated[
        bool, _option(_READ, "The function takes an array of strings.", "--batched")
    ] = False
    timeout: Annotated[float, _option(_READ, "Seconds to wait for one call (30).", min=0.01)] = (
        TIMEOUT
    )
    run_code: Annotated[
        bool, _option(_READ, "Let a document run the Python file that it names.", "--run-code")
    ] = False

    def open(self, problem: str) -> Opened:
        opened = open_source(problem, Reading(**vars(self)))
        if opened.taken_as:
            note(f"Read as {opened.taken_as}.")
        return opened


@dataclass(frozen=True)
class RunOptions:
    method: Annotated[str, _option(_RUN, f"One of {', '.join(METHODS)}. Default: ili.")] = ""
    population: Annotated[
        str, _option(_RUN, "Strings, rounds or climbs. Default: auto; 400 for LLLC.", metavar="N")
    ] = ""
    seed: Annotated[int | None, _option(_RUN, "Without it, one is drawn and printed.")] = None
    order: Annotated[str, _option(_RUN, "The order of perturbation, as in 1,3,2.")] = ""
    strings: Annotated[Path | None, _option(_RUN, "ILI's population, or LLLC's optima.")] = None
    noise: Annotated[float | None, _option(_RUN, "Add Gaussian noise of this deviation.")] = None
    tolerance: Annotated[float | None, _option(_RUN, "df values this close are one class.")] = None
    distance: Annotated[str | None, _option(_LLLC, f"One of {', '.join(DISTANCES)}.")] = None
    linkage: Annotated[str | None, _option(_LLLC, f"One of {', '.join(LINKAGES)}.")] = None
    groups: Annotated[int | None, _option(_LLLC, "How many groups. Default: automatic.")] = None
    cut: Annotated[float | None, _option(_LLLC, "The height at which to cut.")] = None
    overlaps: Annotated[
        bool | None,
        _option(_LLLC, "Whether groups may share variables.", "--overlaps/--no-overlaps"),
    ] = None
    exit_probability: Annotated[
        float | None, _option(_LLLC, "The chance of ending the search after each climb.")
    ] = None

    def prepare(
        self, problem: str, reading: ReadOptions, method: str = ""
    ) -> tuple[Opened, Settings]:
        """The document, and its own settings overlaid with those given. `method` is a default."""
        strings = read_strings(self.strings) if self.strings else None
        method = self.method.lower() or method
        if problem:
            opened = reading.open(problem)
        elif strings and method in ("", "lllc"):
            opened, method = Opened(optima_document(strings)), "lllc"
        else:
            raise InputError("Give a PROBLEM. Only LLLC can do with --strings alone.")
        method = method or opened.document.default_method
        method_named(method)
        settings = opened.document.settings_for(method)
        given = {name: value for name, value in vars(self).items() if value not in (None, "")}
        given["method"] = method
        if self.population:
            given |= {"population": read_population(self.population), "strings": ()}
        if self.order:
            given["order"] = _read_order(self.order)
        if strings:
            given["strings"] = strings.lines
        if self.groups or self.cut is not None:
            given |= {"groups": self.groups, "cut": self.cut}
        return opened, replace(settings, **given).seeded()


def _read_order(text: str) -> tuple[int, ...]:
    numbers = re.findall(r"[^,;\s]+", text.lower())
    if not all(re.fullmatch(r"[sx]?\d{1,9}", number) for number in numbers):
        raise InputError(f"The order must list variables, as in 1,3,2, not “{text[:40]}”.")
    return tuple(int(number.lstrip("sx")) - 1 for number in numbers)


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Let a command take ReadOptions and RunOptions whole, while Typer sees their fields."""
    hints = get_type_hints(command, include_extras=True)
    groups = {name: hint for name, hint in hints.items() if hint in (ReadOptions, RunOptions)}
    parameters = [p for p in inspect.signature(command).parameters.values() if p.name not in groups]
    for group in groups.values():
        parameters += [
            inspect.Parameter(
                f.name, inspect.Parameter.KEYWORD_ONLY, default=f.default, annotation=f.type
            )
            for f in fields(group)
        ]

    @wraps(command)
    def spread(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{field.name: given.pop(field.name) for field in fields(group)})
        command(**given)

    spread.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    spread.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return spread
