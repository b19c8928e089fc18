"""Writing a document, a result or an export, chosen by the file's name."""

import json
from pathlib import Path

from linkviz.analysis.outcome import Outcome
from linkviz.formats.document import Document
from linkviz.formats.document_file import SUFFIX, save_document
from linkviz.formats.exports import Material, export_for, write_export
from linkviz.formats.files import write_text
from linkviz.formats.report import run_report


def check_name(path: Path, kind: str = "") -> None:
    """Refuse a name that `save_as` would, before any long work is done."""
    if kind or path.suffix.lower() not in (SUFFIX, ".json"):
        export_for(path, kind)


def save_as(path: Path, document: Document, outcome: Outcome | None = None, kind: str = "") -> None:
    suffix = "" if kind else path.suffix.lower()
    if suffix == ".json" and outcome:
        write_text(path, json.dumps(run_report(outcome)) + "\n")
    elif suffix in (SUFFIX, ".json"):
        save_document(document.with_settings(outcome.run.settings) if outcome else document, path)
    else:
        write_export(Material(document.problem, outcome.run if outcome else None), path, kind)
