"""A user's own detector as a method: a function in a file, in a script, or in a plug-in."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from linkviz.methods.contract import Method
from linkviz.methods.custom.parameters import parameters_in_source, parameters_of
from linkviz.methods.diagnosis.causes import larger
from linkviz.methods.findings import STRUCTURAL_CAUSES, Remedy
from linkviz.methods.options import NOISE, POPULATION, SEED, THRESHOLD, Option
from linkviz.methods.run import Run, State
from linkviz.methods.sentences import new_links, partners_of
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.user_code import FUNCTION_IN_FILE, TIMEOUT, UserCode

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

ENTRY_POINTS = "linkviz.methods"
DEFAULT_POPULATION = 100  # for a function whose `population` has no default
SILENCE = Option(
    "timeout",
    "Timeout",
    "Seconds that the detector may go without an evaluation or a step.",
    default=TIMEOUT,
    placeholder=f"{TIMEOUT:g} s",
    least=0.01,
)
_MOST_TO_TRY = 16  # times the population, as a remedy. Its cost is unknown.


@cache
def plug_ins() -> Mapping[str, EntryPoint]:
    from importlib.metadata import entry_points  # slow to import

    return {entry.name: entry for entry in entry_points(group=ENTRY_POINTS)}


def code_of(settings: Settings) -> UserCode | None:
    """The file of a method that is named as my.py:detect."""
    match = None if settings.function else FUNCTION_IN_FILE.fullmatch(settings.method[:4096])
    return match and UserCode(path=Path(match[1]), name=match[2], agreed=settings.agreed)


def full_name(name: str) -> str:
    """With the whole path of its file, if it names one."""
    if name.endswith(".py"):
        raise InputError(f"Name the function too, as in {Path(name).name}:detect.")
    code = code_of(Settings(name))
    return f"{code.path.expanduser().resolve()}:{code.name}" if code else name


def title_of(name: str) -> str:
    code = code_of(Settings(name))
    return f"{code.path.name}:{code.name}" if code else name


def digest_of(name: str) -> str:
    code = code_of(Settings(name))
    return code.digest() if code else ""


def method_named(name: str) -> Method | None:
    if code := code_of(Settings(name)):
        try:
            return _method_in_source(name, code.name, code.text())
        except InputError:  # the run will say that the file is missing
            return declare(name, {})
    return _method_of_plug_in(name) if name in plug_ins() else None


@lru_cache(maxsize=8)
def method_of_function(function: Callable[..., Any]) -> Method:
    return declare(getattr(function, "__name__", "detector"), parameters_of(function))


@lru_cache(maxsize=8)
def _method_in_source(name: str, function: str, source: bytes) -> Method:
    return declare(name, parameters_in_source(source, function))


@cache
def _method_of_plug_in(name: str) -> Method:
    try:
        return declare(name, parameters_of(plug_ins()[name].load()))
    except Exception as error:
        raise InputError(f"The plug-in {name} cannot be loaded: {error!r}.") from error


def declare(name: str, defaults: Mapping[str, Any]) -> Method:
    """`defaults` are those of the function's parameters, with None where one has none."""
    options = {}
    for parameter, default in defaults.items():
        label = parameter.replace("_", " ").capitalize()
        if parameter == POPULATION.name:
            size = default if isinstance(default, int) else DEFAULT_POPULATION
            options[parameter] = replace(POPULATION, label=label, placeholder=f"{size:,}")
        elif type(default) in (bool, int, float, str) and parameter != SEED.name:
            help_text = f"The detector's parameter {parameter}."
            option = Option(parameter, label, help_text, type(default), default, str(default))
            options[parameter] = option
    # The function's own parameters come first, also where they have one of these names.
    shared = (option for option in (NOISE, THRESHOLD, SILENCE) if option.name not in defaults)
    return Method(
        name=name,
        title=title_of(name),
        options=(*options.values(), *shared),
        detector=f"{__name__}.detector:detect",
        views=("steps", "heatmaps", "weights", "output", "hunt"),
        is_users=True,
        describe_step=_describe_step,
        causes={
            "never-witnessed": "The detector never evaluated four strings that show the link.",
            "unreported": "The detector evaluated a witness of the link, and did not report it.",
            "untested": "The detector never evaluated four strings that differ only in the pair.",
            "refuted": "The detector's own strings show no interaction, yet it reports the link.",
            "float-error": (
                "On the detector's strings, df changes only by the error of floats, "
                "which a comparison with a tolerance would ignore."
            ),
            "noise": "The link is right in the same run without the noise.",
        }
        | STRUCTURAL_CAUSES,
        explainer=f"{__name__}.explain:explain",
        remedies=_remedies,
    )


def _describe_step(problem: Problem, state: State) -> str:
    if state.variable is not None:
        name, partners = partners_of(problem, state)
        sentence = f"The detector links {name} to {partners}: {new_links(state)}."
    else:
        sentence = f"The detector reports {new_links(state)}."
    if len(state.gone):
        sentence += f" It withdraws {problem.link_names(state.gone, most=2)}."
    return sentence


def _remedies(method: Method, run: Run, cause: str) -> Iterator[Remedy]:
    if run.population and cause != "noise":
        yield from larger(method, run, run.fixed_settings, most=_MOST_TO_TRY * run.population)
