"""A sweep's results as a tidy CSV, a row a trial. Each row carries the settings behind it."""

import csv
import io
import os
import re
from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from pathlib import Path

from linkviz.analysis.experiments.plan import Attempt, Plan, Row, Verdict
from linkviz.formats.files import write_text
from linkviz.formats.table import as_typed, format_csv
from linkviz.formats.text import read_text
from linkviz.optimisers.settings import Entrant
from linkviz.runtime.errors import InputError

_BISECTIONS = ("problem", "variables", "method", "trial", "population", "evaluations")
_ATTEMPTS = ("problem", "variables", "optimiser", "trial", "solved", "evaluations", "best")
LEADING_COLUMNS = _BISECTIONS, _ATTEMPTS
_HEADER_LENGTH = 300  # characters that hold all the titles, even when quoted


class SweepFile:
    """The rows so far of one plan. It refuses a file that holds anything else."""

    def __init__(self, path: Path, plan: Plan) -> None:
        self._path, self._plan = path, plan
        self._subjects = {subject.name: subject for subject in plan.subjects}
        self._fingerprint = cache(
            lambda name, method: plan.fingerprint(self._subjects[name], method)
        )
        self.rows: list[Row] = []

    def resume(self) -> None:
        """Take over the rows that the file already has."""
        self.rows = self.read()
        self.write()

    def read(self) -> list[Row]:
        rows = {}
        for record in _whole_records(self._path):
            row, plan = _row(self._path, record), self._plan
            if row.problem not in self._subjects or row.method not in plan.methods:
                self._refuse(f"it has rows for {row.method} on {row.problem}")
            if row.trial > plan.trials:
                self._refuse(f"it has more than {plan.trials} trials")
            if row.is_masked != plan.is_masked:
                self._refuse("it is masked" if row.is_masked else "it is not masked")
            fingerprint = self._fingerprint(row.problem, row.method)
            for name, value in (self._settings() | {"fingerprint": fingerprint}).items():
                if record.get(name) != str(value):
                    changed = f"{row.problem}, or a detector, has changed since it was written"
                    self._refuse(
                        changed if name == "fingerprint" else f"its {name} is {record.get(name)}"
                    )
            # A document may have been given another title since.
            rows[row.key] = row._replace(series=self._subjects[row.problem].series)
        return list(rows.values())

    def append(self, row: Row) -> None:
        self.rows.append(row)
        try:
            with self._path.open("a", encoding="utf-8", newline="") as file:
                file.write(format_csv([self._cells(row)]))
                file.flush()
                os.fsync(file.fileno())
        except OSError as error:
            raise InputError(f"Cannot write {self._path}: {error.strerror}.") from error

    def write(self) -> None:
        write_text(self._path, self.text)

    @property
    def text(self) -> str:
        """All the rows, in an order that does not depend on who finished first."""
        place = {name: index for index, name in enumerate(self._subjects)}
        rows = sorted(self.rows, key=lambda row: (place[row.problem], row.method, row.trial))
        first, last = (_ATTEMPTS, ()) if self._plan.terms else (_BISECTIONS, ("trail",))
        columns = (*first, *self._settings(), "fingerprint", "series", "x", "x_label", *last)
        return format_csv([columns, *map(self._cells, rows)])

    def _refuse(self, why: str) -> None:
        raise InputError(
            f"{self._path} holds results of other settings: {why}. Choose another file."
        )

    def _settings(self) -> dict[str, object]:
        plan = self._plan
        given = asdict(plan.terms or plan.protocol)
        settings = {name: "auto" if value is None else value for name, value in given.items()}
        return {"seed": plan.seed, **settings} | ({"masked": 1} if plan.is_masked else {})

    def _cells(self, row: Row) -> list[object]:
        fingerprint = self._fingerprint(row.problem, row.method)
        shared = [
            *self._settings().values(),
            fingerprint,
            row.series,
            f"{row.x:g}",
            self._plan.x_label,
        ]
        identity = row.problem, row.variables, row.method, row.trial
        if row.attempt:
            return [*identity, int(row.attempt.solved), row.evaluations, row.attempt.best, *shared]
        trail = " ".join(
            f"{v.population}:{int(v.passed)}:{v.exact}:{v.runs}:{v.failing_seed or 0}"
            for v in row.trail
        )
        return [*identity, row.population, row.evaluations, *shared, trail]


def is_sweep_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return _is_sweep(file.read(_HEADER_LENGTH).decode(errors="replace"))
    except OSError:
        return False


def _is_sweep(text: str) -> bool:
    header = text[:_HEADER_LENGTH].lower()
    return any(all(column in header for column in columns) for columns in LEADING_COLUMNS)


def read_sweep(path: Path) -> tuple[list[Row], str]:
    return parse_sweep(read_text(path), path)


def parse_sweep(text: str, source: Path | str) -> tuple[list[Row], str]:
    """The rows, and the name of the swept parameter."""
    records = _records(text, source)
    if records and _is_cut_short(text, records[-1]):
        records.pop()
    x_label = records[0].get("x_label") if records else ""
    return [_row(source, record) for record in records], x_label or "variables"


def _is_cut_short(text: str, last: dict[str, str]) -> bool:
    """As by a kill. A last line that only lacks its line break, as an editor leaves it, is not."""
    if "trail" in last:
        is_whole = bool(re.fullmatch(r"(\d+(:\d+){4} ?)+", last["trail"]))
    else:
        is_whole = last.get("x_label") != ""
    return not is_whole and not text.endswith("\n")


def saved_seed(path: Path) -> int | None:
    seed = _first_record(path).get("seed", "")
    return int(seed) if seed.isdecimal() else None


def saved_mask(path: Path) -> bool | None:
    """Whether the file's sweep is masked, if it has begun."""
    return record.get("masked") == "1" if (record := _first_record(path)) else None


def _first_record(path: Path) -> dict[str, str]:
    return next(iter(_whole_records(path)), {})


def _whole_records(path: Path) -> list[dict[str, str]]:
    return _records(read_text(path), path, whole_lines=True) if path.exists() else []


def _records(text: str, source: Path | str, whole_lines: bool = False) -> list[dict[str, str]]:
    if text.strip() and not _is_sweep(text):
        raise InputError(f"{source} exists and is not a sweep's results. Choose another file.")
    if whole_lines:  # a kill may have cut the last one short
        text = text[: text.rfind("\n") + 1]
    delimiter = next((mark for mark in ";\t" if mark in text.partition("\n")[0]), ",")
    records: Iterable[dict[str, str]]
    records = csv.DictReader(
        io.StringIO(text.lstrip(), newline=""), delimiter=delimiter, restval=""
    )
    return [record for record in records if any(record.values())]


def _row(source: Path | str, record: dict[str, str]) -> Row:
    try:
        verdicts = (
            [int(part) for part in entry.split(":")] for entry in record.get("trail", "").split()
        )
        is_attempt = "optimiser" in record
        return Row(
            problem=as_typed(record["problem"]),
            variables=int(record["variables"]),
            method=Entrant.named(record["optimiser"]).name if is_attempt else record["method"],
            trial=int(record["trial"]),
            population=None
            if is_attempt or not record["population"]
            else int(record["population"]),
            evaluations=int(record["evaluations"]) if record["evaluations"] else None,
            series=as_typed(record.get("series", "")),
            x=float(record.get("x") or record["variables"]),
            trail=tuple(
                Verdict(size, bool(passed), exact, runs, seed or None)
                for size, passed, exact, runs, seed in verdicts
            ),
            is_masked=record.get("masked") == "1",
            attempt=Attempt(bool(int(record["solved"])), float(record["best"]))
            if is_attempt
            else None,
        )
    except (KeyError, ValueError, InputError) as error:
        where = f"trial {record.get('trial')} of {record.get('problem')}"
        raise InputError(f"{source}: the row for {where} cannot be read ({error}).") from error
