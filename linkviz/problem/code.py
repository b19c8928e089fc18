"""Black boxes that a text names: a function in a Python file, or an IOHexperimenter problem."""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

from linkviz.problem.blackbox import BlackBox, Outputs
from linkviz.problem.model import Problem
from linkviz.problem.pbo import require_pbo_problem
from linkviz.problem.sandbox import Sandboxed
from linkviz.runtime.arrays import Bits
from linkviz.runtime.errors import InputError
from linkviz.runtime.extras import import_extra


class ConsentError(InputError):
    """Code would have to run that the user has not agreed to in its present form."""


@dataclass(frozen=True, kw_only=True)
class FileFunction(Sandboxed):
    path: Path
    name: str
    agreed: str = ""  # the digest of the text that the user agreed to run

    def text(self) -> bytes:
        try:
            if not self.path.is_file():
                raise InputError(f"There is no Python file {self.path}.")
            return self.path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from error

    def digest(self) -> str:
        return sha256(self.text()).hexdigest()

    def __call__(self, strings: Bits) -> Outputs:
        if not self.agreed:
            raise ConsentError(
                f"This document wants to run {self.name} from {self.path}. If you trust that "
                "file, allow it: --run-code on the command line, run_code=True in Python."
            )
        return super().__call__(strings)

    def load(self) -> Any:
        text = self.text()
        if sha256(text).hexdigest() != self.agreed:
            raise ConsentError(f"{self.path} has changed since you agreed to run it.")
        module = sys.modules["linkviz_user_fitness"] = ModuleType("linkviz_user_fitness")
        module.__file__ = str(self.path)
        sys.path.insert(0, str(self.path.parent))
        exec(compile(text, self.path, "exec"), module.__dict__)
        if not callable(function := getattr(module, self.name, None)):
            raise InputError(f"{self.path} has no function named {self.name}.")
        return function


@dataclass(frozen=True, kw_only=True)
class IohProblem(Sandboxed):
    number: int
    instance: int
    variables: int

    def load(self) -> Any:
        require_pbo_problem(self.number, self.variables)
        ioh = import_extra("ioh", "ioh", "An IOHexperimenter problem")
        return ioh.get_problem(self.number, self.instance, self.variables, ioh.ProblemClass.PBO)


def file_function(problem: Problem) -> FileFunction | None:
    function = problem.box and problem.box.function
    return function if isinstance(function, FileFunction) else None


def with_consent(problem: Problem) -> Problem:
    """The problem, allowed to run its Python file as that file stands now."""
    if not (function := file_function(problem)):
        return problem
    return replace(problem, box=BlackBox(replace(function, agreed=function.digest()), True))
