"""A run's settings in a document: the method, and its options that differ from their defaults."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from linkviz.methods.custom import code_of
from linkviz.methods.options import NOISE, ORDER, POPULATION, SEED, STRINGS, THRESHOLD, TOLERANCE
from linkviz.methods.outside_result import OutsideResult
from linkviz.methods.registry import FOR_OPTIMA, METHODS, OUTSIDE, method_of, shows_optima
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError

_COMMON = POPULATION, SEED, ORDER, STRINGS, NOISE, TOLERANCE, THRESHOLD


def relative(path: Path, folder: Path) -> str:
    same_drive = path.drive == folder.drive
    return (Path(os.path.relpath(path, folder)) if same_drive else path).as_posix()


def saved_settings(settings: Settings, default: Settings, folder: Path) -> dict[str, Any]:
    if settings.function:  # it lives only in a script
        settings = replace(default, seed=settings.seed)
    code = code_of(settings)
    saved: dict[str, Any] = {}
    if settings.method != default.method:
        saved["method"] = f"{relative(code.path, folder)}:{code.name}" if code else settings.method
    shown = replace(settings, order=tuple(variable + 1 for variable in settings.order))
    saved |= {o.name: o.of(shown) for o in _COMMON if o.of(shown) != o.default}
    return saved | dict(settings.particular)


def read_settings(
    saved: dict[str, Any],
    default: Settings,
    problem: Problem,
    folder: Path,
    found: OutsideResult | None = None,
) -> Settings:
    given = dict(saved)
    settings = Settings(str(given.pop("method", default.method)))
    if shows_optima(settings.method) != shows_optima(default.method):
        raise InputError(
            f"{FOR_OPTIMA.title}'s settings go under “optima”, and the others' under “run”."
        )
    if code := code_of(settings):
        settings = Settings(f"{os.path.normpath(folder / code.path)}:{code.name}")
    settings = replace(settings, found=found if settings.method == OUTSIDE.name else None)
    method = method_of(settings)
    lacking = {name: given.pop(name) for name in list(given) if not method.option(name)}
    if settings.method not in METHODS:  # its code may be missing or broken just now
        settings = _with_unchecked(settings, lacking)
    else:
        # Files could hold another method's options, which had no effect. Anything else is a typo.
        for name in lacking:
            if not any(other.option(name) for other in METHODS.values()):
                method.require(name)
    if order := given.get(ORDER.name) if method.option(ORDER.name) is ORDER else None:
        if not all(1 <= v <= problem.variables for v in ORDER.checked(order)):
            raise InputError(f"“order” must name variables from 1 to {problem.variables}.")
        given[ORDER.name] = [number - 1 for number in order]
    return method.configure(settings, **given)


def _with_unchecked(settings: Settings, options: dict[str, Any]) -> Settings:
    population = POPULATION.checked(options.pop(POPULATION.name, None))
    if not all(isinstance(value, int | float | str) for value in options.values()):
        raise InputError("A detector's options must be numbers, text, true or false.")
    return replace(settings, population=population, particular=tuple(sorted(options.items())))
