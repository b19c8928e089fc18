"""Black boxes that a text names: a function in a Python file, or an IOHexperimenter problem."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from linkviz.problem.blackbox import Outputs
from linkviz.problem.model import Problem
from linkviz.problem.pbo import require_pbo_problem
from linkviz.problem.sandbox import Sandboxed
from linkviz.runtime.arrays import Bits
from linkviz.runtime.extras import import_extra
from linkviz.runtime.user_code import UserCode


@dataclass(frozen=True, kw_only=True)
class FileFunction(UserCode, Sandboxed):
    def __call__(self, strings: Bits) -> Outputs:
        self.require_consent()
        return super().__call__(strings)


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
    if not problem.box or not (function := file_function(problem)):
        return problem
    agreed = replace(function, agreed=function.digest())
    return replace(problem, box=replace(problem.box, function=agreed))
