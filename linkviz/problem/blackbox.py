"""Fitness functions whose structure linkviz cannot see."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from traceback import extract_tb
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from linkviz.runtime.arrays import Bits
from linkviz.runtime.errors import InputError

Outputs = NDArray[np.floating[Any]]


class FitnessError(InputError):
    """A user's fitness function failed."""


class NoFitnessError(InputError):
    """The problem is known only by its optima."""


@dataclass(frozen=True)
class BlackBox:
    function: Callable[[Any], Any]
    batched: bool = False
    negated: frozenset[int] = frozenset()  # variables flipped before the function sees a string

    def evaluate(self, strings: Bits, reached: Callable[[int], None] | None = None) -> Outputs:
        """One checked value a string, in the function's own precision."""
        if self.negated:
            strings = strings.copy()
            strings[:, list(self.negated)] ^= 1
        if not self.batched:
            answers = []
            for index, string in enumerate(_for_user(strings)):
                if reached:
                    reached(index)
                answers.append(self._call(string, strings[index : index + 1]))
            return _checked(answers, strings)
        answer = self._call(_for_user(strings), strings)
        if np.ndim(answer) == 0 or len(answer) != len(strings):
            raise FitnessError(
                f"The batched fitness function returned {np.size(answer):,} values "
                f"for {len(strings):,} strings."
            )
        return _checked(answer, strings)

    def _call(self, argument: NDArray[np.int64], strings: Bits) -> Any:
        try:
            return self.function(argument)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            what = f"raised {type(error).__name__} ({error})"
            raise failure(what, strings, _place(error)) from error


def _place(error: BaseException) -> str:
    """The last line that ran in the function's own file."""
    frames = extract_tb(error.__traceback__)[1:]
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return f" See line {own[-1].lineno} of {Path(own[-1].filename).name}." if own else ""


def failure(what: str, strings: Bits, place: str = "") -> FitnessError:
    first = "".join(map(str, strings[0].tolist()))
    where = "the string" if len(strings) == 1 else f"a batch of {len(strings):,}, starting with"
    return FitnessError(f"The fitness function {what} on {where} {first}.{place}")


def _for_user(strings: Bits) -> NDArray[np.int64]:
    """A copy, which the function may change, and signed, so that 2·x − 1 does not wrap around."""
    return np.array(strings, np.int64, order="C")


def _checked(answers: Any, strings: Bits) -> Outputs:
    values = _as_numbers(answers, len(strings))
    if values is None:
        each = [_as_numbers(answer, 1) for answer in answers]
        for index, value in enumerate(each):
            if value is None:
                what = f"returned {str(answers[index])[:60]} instead of a finite number"
                raise failure(what, strings[index : index + 1])
        return np.concatenate([value for value in each if value is not None])
    return values


def _as_numbers(answer: Any, count: int) -> Outputs | None:
    try:
        values = np.asarray(answer).reshape(count)
        if values.dtype.kind not in "biufO":
            return None
        numbers = values if values.dtype.kind == "f" else values.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        return None
    return numbers if np.isfinite(numbers).all() else None


def _no_fitness(strings: Bits) -> NoReturn:
    raise NoFitnessError("These optima came without a fitness function, so only LLLC can use them.")


NO_FITNESS = BlackBox(_no_fitness, batched=True)  # of a problem known only by its optima
