"""Every experiment's rows, kept as they arrive in a file of its own in the data folder."""

import os
import secrets
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import msgspec

from linkviz.analysis.experiments.plan import Plan, Row, Subject
from linkviz.document.experiment import Details
from linkviz.formats.files import write_bytes
from linkviz.formats.sweep_file import SweepFile
from linkviz.gui.state.locks import claim
from linkviz.gui.state.preferences import data_folder
from linkviz.runtime.errors import InputError


class KeptExperiment:
    """The file of one plan, which no other window writes while this one lives."""

    def __init__(self, plan: Plan, details: Details, shown: Path | None) -> None:
        """Carry on the furthest unfinished run of the plan. The results `shown` may be one."""
        self._details, key = details, _key(plan)
        kept = [path for path in _folder().glob(f"{key}-*.csv") if claim(path)]
        # A CSV tells problems apart by their blocks, which say nothing of a black box's function.
        has_box = any(subject.problem.box for subject in plan.subjects)
        others = [] if has_box else [*filter(None, [shown]), _first_release_file()]
        unfinished = {path: _unfinished_rows(path, plan) for path in [*kept, *others]}
        best = max(unfinished, key=lambda path: len(unfinished[path]), default=None)
        rows = unfinished[best] if best else []
        self._lock = claim(best) if best and rows and best in kept else None
        self.path = best if best and self._lock else _folder() / f"{key}-{secrets.token_hex(4)}.csv"
        self._lock = self._lock or claim(self.path)
        self._file = SweepFile(self.path, plan)
        self._file.rows = rows
        self._is_up_to_date = False

    @property
    def rows(self) -> list[Row]:
        return self._file.rows

    def add(self, row: Row) -> None:
        """Raises InputError if the file cannot be written. The row is kept all the same."""
        can_append, self._is_up_to_date = self._is_up_to_date, False
        if can_append and self.path.exists():
            self._file.append(row)
        else:
            self.rows.append(row)
            self._file.write()
            write_bytes(self.path.with_suffix(".json"), msgspec.json.encode(self._details))
        self._is_up_to_date = True

    def release(self) -> None:
        if self._lock:
            self._lock.unlock()


def kept_results() -> list[Path]:
    """The newest first."""
    paths = [*_folder().glob("*.csv"), _first_release_file()]
    return sorted(filter(Path.is_file, paths), key=os.path.getmtime, reverse=True)


def details_of(path: Path) -> Details:
    if path.parent == _folder():
        with suppress(OSError, ValueError, msgspec.DecodeError):
            return msgspec.json.decode(path.with_suffix(".json").read_bytes(), type=Details)
    return Details(file=path.name)


def subject_key(subject: Subject) -> str:
    """Unlike the fingerprint, this also tells apart black boxes that expect the same blocks."""
    return _short_digest((subject.name, subject.fingerprint, subject.problem.box))


def _short_digest(value: object) -> str:
    return sha256(repr(value).encode()).hexdigest()[:12]


def _folder() -> Path:
    folder = data_folder() / "experiments"
    with suppress(OSError):
        folder.mkdir(exist_ok=True)
    return folder


def _first_release_file() -> Path:
    return data_folder() / "last-experiment.csv"


def _key(plan: Plan) -> str:
    """It leaves out the number of trials, so that raising that carries on."""
    subjects = list(map(subject_key, plan.subjects))
    return _short_digest(
        (
            subjects,
            plan.methods,
            plan.seed,
            plan.terms or plan.protocol,
            plan.x_label,
            plan.is_masked,
        )
    )


def _unfinished_rows(path: Path, plan: Plan) -> list[Row]:
    try:
        rows = SweepFile(path, plan).read()
    except InputError:
        return []  # of another plan, or damaged: either way it is left as it is
    return rows if len(rows) < plan.size else []
