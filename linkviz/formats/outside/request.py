"""What a reader of results is asked, and what it answers."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from linkviz.methods.outside_result import OutsideResult, Snapshot
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count, listing

KINDS = {
    "links": "A list of links",
    "groups": "Groups of variables",
    "matrix": "A matrix",
    "strings": "A population of strings",
}
COUNTINGS = {"from-0": "Counted from 0", "from-1": "Counted from 1"}
READINGS = KINDS | COUNTINGS


class AmbiguousError(InputError):
    """A file that can be read in several ways. `choices` has a title for each value of `as_`."""

    def __init__(self, message: str, choices: dict[str, str] | None = None) -> None:
        super().__init__(message)
        self.choices = choices or {}


class WrongSizeError(InputError):
    """A result for a problem of another size, which could still be shown alone."""


class ReadResult(NamedTuple):
    result: OutsideResult
    names: tuple[str, ...]  # of the variables, if the file has them
    taken_as: str  # completes “Read as …”


class Found(NamedTuple):
    snapshots: tuple[Snapshot, ...]
    variables: int
    names: tuple[str, ...]
    taken_as: str
    kind: str  # one of KINDS
    counting: str = ""  # one of COUNTINGS, if variables were given by number


@dataclass(frozen=True)
class Request:
    problem: Problem | None
    kind: str = ""  # empty: decided from evidence
    counting: str = ""  # likewise
    suffix: str = ""

    @property
    def size(self) -> int | None:
        return self.problem.variables if self.problem else None

    def told(self, as_: str) -> "Request":
        """With a kind, a counting, or both, as in “groups,from-1”."""
        request = self
        for word in as_.lower().replace(",", " ").split():
            if word not in READINGS:
                known = listing(list(READINGS))
                raise InputError(f"A result cannot be read as “{word[:30]}”. There are {known}.")
            request = (
                replace(request, kind=word) if word in KINDS else replace(request, counting=word)
            )
        return request

    def question(self, cause: str, *readings: str) -> AmbiguousError:
        """Each choice keeps what was already told, so that a second question loses nothing."""
        choices = {
            ",".join(filter(None, [self.kind, reading, self.counting])): READINGS[reading]
            for reading in readings
        }
        options = " or ".join(f"--found-as {choice}" for choice in choices)
        return AmbiguousError(f"{cause} Say which, with {options}.", choices)

    def require_kind(self, kind: str, what: str) -> None:
        if self.kind not in ("", kind):
            raise InputError(f"It is {what}, which cannot be read as {self.kind}.")

    def require_size(self, variables: int, what: str) -> None:
        if self.size not in (None, variables):
            raise WrongSizeError(
                f"{what} for {count(variables, 'variable')}, but the problem has {self.size:,}."
            )


def placed(error: InputError, place: object) -> InputError:
    """The error with its file's name in front, and still with its choices."""
    if isinstance(error, AmbiguousError):
        return AmbiguousError(f"{place}: {error}", error.choices)
    return (WrongSizeError if isinstance(error, WrongSizeError) else InputError)(
        f"{place}: {error}"
    )
