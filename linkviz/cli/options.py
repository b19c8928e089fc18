"""The arguments that several commands share, and how they become a document and its settings."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import wraps
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, get_type_hints

from typer import Argument, Option

from linkviz.cli.terminal import note
from linkviz.formats.instances import FORMATS
from linkviz.formats.sources import (
    Opened,
    Reading,
    open_source,
    optima_document,
    outside_document,
    read_strings,
)
from linkviz.methods.contract import Method
from linkviz.methods.options import POPULATION, SEED, STRINGS
from linkviz.methods.registry import METHODS, OUTSIDE, method_named, method_of, settings_named
from linkviz.methods.settings import DEFAULT_METHOD, Settings
from linkviz.runtime.errors import InputError
from linkviz.runtime.user_code import TIMEOUT

_PROBLEM = (
    "A file, a family (C4_10), a formula, a generator, an example (figure-5), "
    "my_fitness.py:score or ioh:19."
)
ProblemText = Annotated[str, Argument(metavar="PROBLEM", help=_PROBLEM, show_default=False)]
OptionalProblem = Annotated[str, Argument(metavar="[PROBLEM]", help=_PROBLEM, show_default=False)]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object.")]


def _option(panel: str, text: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=text, rich_help_panel=panel, show_default=False, **more)


_READ, _RUN = "Reading PROBLEM", "The run"
_FOUND = "Another program's links, matrix, groups or populations, in place of a method."
_MASK = "Move the optimum by negating half of the variables. Sweeps that compare do so by default."
FOUND_AS = "How to read that where it is ambiguous, such as from-0, matrix or strings."
_METHOD = f"One of {', '.join(METHODS)}, a plug-in, or my.py:detect. Default: {DEFAULT_METHOD}."


@dataclass(frozen=True)
class ReadOptions:
    format: Annotated[str, _option(_READ, f"One of {', '.join(FORMATS)}.")] = ""
    flip: Annotated[bool, _option(_READ, "Flip the sense: maximise −f.", "--flip")] = False
    mask: Annotated[bool | None, _option(_READ, _MASK, "--mask/--no-mask")] = None
    function: Annotated[str, _option(_READ, "The sub-function for a list of blocks.")] = "trap"
    variables: Annotated[int | None, _option(_READ, "The size of a black box.")] = None
    batched: Annotated[
        bool, _option(_READ, "The function takes an array of strings.", "--batched")
    ] = False
    timeout: Annotated[
        float, _option(_READ, "Seconds to wait for your own code (30).", min=0.01)
    ] = TIMEOUT
    run_code: Annotated[
        bool, _option(_READ, "Let a document run the Python file that it names.", "--run-code")
    ] = False

    def open(self, problem: str) -> Opened:
        opened = open_source(problem, Reading(**vars(replace(self, mask=bool(self.mask)))))
        if opened.taken_as:
            note(f"Read as {opened.taken_as}.")
        return opened

    def with_timeout(self, settings: Settings) -> Settings:
        """It holds for a user's detector as well as for a fitness function."""
        method = method_of(settings)
        applies = self.timeout != TIMEOUT and method.option("timeout")
        return method.configure(settings, timeout=self.timeout) if applies else settings


@dataclass(frozen=True)
class RunOptions:
    method: str = ""
    given: Mapping[str, str | bool] = field(default_factory=dict)  # as typed, by option
    found: str = ""  # a file or folder of another program's results
    found_as: str = ""

    @property
    def strings(self) -> Path | None:
        return Path(str(self.given[STRINGS.name])) if STRINGS.name in self.given else None

    def _with_found(self, opened: Opened | None) -> Opened:
        from linkviz.formats.outside.reading import read_outside

        if self.method:
            raise InputError("--found takes the place of a method, so give no --method.")
        read = read_outside(
            Path(self.found), opened.document.problem if opened else None, self.found_as
        )
        note(f"Read {read.result.title} as {read.taken_as}.")
        if not opened:
            return Opened(outside_document(read), taken_as=read.taken_as)
        return replace(
            opened, document=opened.document.with_found(read.result), taken_as=read.taken_as
        )

    def for_several(self, each: list[Settings]) -> list[Settings]:
        """Each option goes to those of the methods that have it, and must suit at least one."""
        methods = [method_of(settings) for settings in each]
        if self.found:
            raise InputError("A sweep needs a method to run, so it takes no --found.")
        for name in self.given:
            if name in (POPULATION.name, STRINGS.name):
                raise InputError(f"A sweep finds the population itself, so it takes no --{name}.")
            if not any(method.option(name) for method in methods):
                methods[0].require(name)
        configured = []
        for method, settings in zip(methods, each, strict=True):
            options = filter(None, map(method.option, self.given))
            values = {option.name: option.read(str(self.given[option.name])) for option in options}
            configured.append(method.configure(settings, **values))
        return configured

    def prepare(
        self, problem: str, reading: ReadOptions, method: str = ""
    ) -> tuple[Opened, Settings]:
        """The document, and its own settings overlaid with those given. `method` is a default."""
        strings = read_strings(self.strings) if self.strings else None
        opened = reading.open(problem) if problem else strings and Opened(optima_document(strings))
        has_result = opened and opened.document.run.found
        name = self.method or ("" if has_result else method)
        if self.found:
            opened, name = self._with_found(opened or None), OUTSIDE.name
        if not opened or (
            not problem and name and not self.found and method_named(name.lower()).needs_fitness
        ):
            raise InputError("Give a PROBLEM. Only some methods can do with --strings alone.")
        settings = opened.document.settings_for(name) if name else opened.document.default_settings
        chosen = method_of(settings)
        values = {
            key: chosen.require(key).read(str(text))
            for key, text in self.given.items()
            if key != STRINGS.name
        }
        if strings:
            values[STRINGS.name] = strings.lines
        return opened, reading.with_timeout(chosen.configure(settings, **values)).seeded()


def methods_with_flags(arguments: list[str]) -> list[Method]:
    """Those that the command line names, whose flags come first, and then the built-in ones."""
    words = [part for argument in arguments for part in argument.split("=", 1)]
    methods = []
    for name in (name for flag, name in pairwise(words) if flag == "--method"):
        with suppress(InputError):  # the command itself will say so
            methods.append(method_of(settings_named(name)))
    return [*methods, *METHODS.values()]


def _flags_of(methods: Iterable[Method]) -> dict[str, Any]:
    """The annotation of a parameter for each option. The option itself reads what was typed."""
    flags: dict[str, Any] = {"method": Annotated[str | None, _option(_RUN, _METHOD)]}
    flags["found"] = Annotated[str | None, _option(_RUN, _FOUND, metavar="FILE")]
    flags["found_as"] = Annotated[str | None, _option(_RUN, FOUND_AS)]
    for method in methods:
        for option in (option for option in (SEED, *method.options) if option.name not in flags):
            panel, flag = _RUN if option.is_common else method.title, option.name.replace("_", "-")
            text = option.help + f" One of {', '.join(option.choices)}." * bool(option.choices)
            if option.kind is bool:
                flags[option.name] = Annotated[
                    bool | None, _option(panel, text, f"--{flag}/--no-{flag}")
                ]
            else:
                metavar = (
                    "FILE" if option is STRINGS else "N" if option.kind in (int, float) else "TEXT"
                )
                flags[option.name] = Annotated[
                    str | None, _option(panel, text, f"--{flag}", metavar=metavar)
                ]
    return flags


def with_option_groups(command: Callable[..., None], methods: list[Method]) -> Callable[..., None]:
    """Let a command take `reading` and `run` whole, while Typer sees their flags."""
    hints, signature = get_type_hints(command), inspect.signature(command).parameters
    parameters = {name: p for name, p in signature.items() if name not in ("reading", "run")}

    def add(name: str, annotation: Any, default: Any = None) -> None:
        parameters[name] = inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
        )

    reading_fields = fields(ReadOptions) if "reading" in hints else ()
    taken = {*parameters, *(entry.name for entry in reading_fields), "help", "json", "as"}
    flags = _flags_of(methods) if "run" in hints else {}
    for name in (run_names := [name for name in flags if name not in taken]):
        add(name, flags[name])
    for entry in reading_fields:
        add(entry.name, entry.type, entry.default)

    @wraps(command)
    def spread(**given: Any) -> None:
        if reading_fields:
            given["reading"] = ReadOptions(**{f.name: given.pop(f.name) for f in reading_fields})
        if flags:
            typed = {name: value for name in run_names if (value := given.pop(name)) is not None}
            given["run"] = RunOptions(
                given=typed,
                **{name: typed.pop(name, "") for name in ("method", "found", "found_as")},
            )
        command(**given)

    spread.__signature__ = inspect.Signature(list(parameters.values()))  # type: ignore[attr-defined]
    spread.__annotations__ = {name: parameter.annotation for name, parameter in parameters.items()}
    return spread
