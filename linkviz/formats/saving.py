"""Writing a document, a result or an export, chosen by the file's name."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from linkviz.analysis.outcome import Outcome
from linkviz.document.model import Document
from linkviz.formats.document_file import SUFFIX, save_document
from linkviz.formats.exports import Material, check_export, write_export
from linkviz.formats.files import check_writable, write_text
from linkviz.formats.report import run_report
from linkviz.formats.sources import Opened
from linkviz.methods.registry import METHODS
from linkviz.runtime.errors import InputError

LEARNED = "learned"  # as a kind of export


def check_save(
    path: Path, opened: Opened, inputs: Iterable[Path], method: str = "", kind: str = ""
) -> None:
    """Refuse what `save_as` would after a run of `method`, and the loss of any of the `inputs`."""
    if kind == LEARNED:
        if method not in METHODS or not METHODS[method].learns:
            raise InputError("Only a method that learns the function has one to save.")
    elif not _is_json(path, kind):
        check_export(opened.document.problem, method, path, kind)
    elif path.suffix.lower() == SUFFIX or not method:
        # A document that is saved over itself keeps all that it held.
        inputs = [source for source in inputs if source != opened.path]
    check_writable(path, inputs)


def save_as(path: Path, document: Document, outcome: Outcome | None = None, kind: str = "") -> None:
    if kind == LEARNED:
        save_document(learned_document(document, outcome), path)
    elif not _is_json(path, kind):
        write_export(Material(document.problem, outcome.run if outcome else None), path, kind)
    elif outcome and path.suffix.lower() != SUFFIX:
        write_text(path, json.dumps(run_report(outcome)) + "\n")
    else:
        save_document(document.with_settings(outcome.run.settings) if outcome else document, path)


def learned_document(document: Document, outcome: Outcome | None) -> Document:
    if not outcome or not outcome.run.learned:
        raise InputError("This run has not learned the function.")
    problem = replace(outcome.run.learned, names=document.problem.names)
    return Document(
        problem, title=f"Learned from {document.title}" if document.title else "Learned"
    )


def _is_json(path: Path, kind: str) -> bool:
    """Whether a document or a run's report is asked for, and not an export."""
    return not kind and path.suffix.lower() in (SUFFIX, ".json")
