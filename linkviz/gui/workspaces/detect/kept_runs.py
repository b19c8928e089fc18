"""The runs that Compare keeps, as settings from which a scene computes them again."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from linkviz.document.model import Document
from linkviz.formats.saved_settings import read_settings, saved_settings
from linkviz.methods.registry import METHODS
from linkviz.methods.settings import Settings
from linkviz.runtime.errors import InputError

KeptRun = tuple[Settings, bool]  # and whether it ran on a masked copy


def saved_runs(runs: Iterable[KeptRun], document: Document) -> Iterator[dict[str, Any]]:
    """A scene names no code of its own: with no method, a run is of the document's detector."""
    for settings, is_masked in runs:
        method = settings.method
        if method in METHODS or method == document.run.method:
            name = {"method": method} if method in METHODS else {}
            options = saved_settings(settings, Settings(method), Path())
            yield name | options | ({"masked": True} if is_masked else {})


def read_runs(saved: Iterable[dict[str, Any]], document: Document) -> Iterator[KeptRun]:
    own = document.run
    for entry in saved:
        options = {"seed": own.seed} | entry
        method, is_masked = str(options.pop("method", own.method)), options.pop("masked", False)
        if method in METHODS or method == own.method:
            with suppress(InputError):
                read = read_settings(options, Settings(method), document.problem, Path(), own.found)
                yield replace(read, agreed=own.agreed * (method == own.method)), is_masked is True
