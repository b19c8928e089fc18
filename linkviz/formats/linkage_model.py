"""An optimiser and its model of linkage, as a user names them."""

import os
from pathlib import Path
from typing import Any

from linkviz.document.model import Document
from linkviz.methods.outside_result import OutsideResult
from linkviz.methods.registry import METHODS, settings_named
from linkviz.methods.reports import read_report
from linkviz.methods.settings import Settings
from linkviz.optimisers.settings import FOUND, MODELS, Entrant
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing


def read_found(found: Any, problem: Problem, found_as: str = "") -> OutsideResult:
    """From a path, or from pairs, groups, a square array or a graph."""
    if isinstance(found, str | os.PathLike):
        from linkviz.formats.outside.reading import read_outside

        return read_outside(Path(found), problem, found_as).result
    snapshot = read_report(found, problem.variables, "The result is")
    return OutsideResult("The given result", problem.variables, (snapshot,))


def read_entrant(
    optimiser: str, model: Any, document: Document, seed: int, found_as: str = ""
) -> tuple[Entrant, Settings | None]:
    """With the settings of the method, or the result, that finds its links."""
    name = model.strip().lower() if isinstance(model, str) else None
    if model is None or name in MODELS or name in METHODS:
        entrant = Entrant.named(f"{optimiser}:{name}" if name else optimiser)
        return entrant, document.run.seeded() if entrant.model == FOUND else None
    entrant = Entrant.named(f"{optimiser}:{FOUND}")
    if callable(model):
        return entrant, Settings(getattr(model, "__name__", "detector"), seed=seed, function=model)
    if name is None or Path(model).exists():
        return entrant, document.with_found(
            read_found(model, document.problem, found_as)
        ).run.seeded()
    try:
        return entrant, settings_named(model, Settings(seed=seed))
    except InputError as error:
        if ".py" in name:
            raise
        known = listing([known for known in MODELS if known != FOUND])
        raise InputError(
            f"“{model[:100]}” is no file, and none of the models {known}. {error}"
        ) from None
