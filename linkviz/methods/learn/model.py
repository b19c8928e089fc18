"""A sum of products of variables, held against a function whose every value is remembered."""

from collections.abc import Collection

import numpy as np

from linkviz.methods.evaluation.fitness import Fitness
from linkviz.methods.evidence.scopes import Scope
from linkviz.problem.lookup import all_patterns
from linkviz.runtime.arrays import Bits, Floats

# Of the largest value. A term is a sum of thousands of values, and the model one of many terms.
_FLOAT_ERROR = 2.0**-36


def mobius(values: Floats) -> Floats:
    """The coefficient of each product, from the value of each pattern along the last axis."""
    order = values.shape[-1].bit_length() - 1
    terms = values.reshape(*values.shape[:-1], *(2,) * order).copy()
    for axis in range(values.ndim - 1, terms.ndim):
        along = terms.swapaxes(0, axis)
        along[1] -= along[0]
    return terms.reshape(values.shape)


def subsets_of(scope: Scope) -> list[Scope]:
    """In the order of a table."""
    subsets: list[Scope] = [()]
    for variable in reversed(scope):
        subsets += [(variable, *subset) for subset in subsets]
    return subsets


class Model:
    """A term's coefficient is exact from the start, since all its subsets have been evaluated."""

    def __init__(self, fitness: Fitness) -> None:
        self.terms: dict[Scope, float] = {}
        self.partners: list[set[int]] = [set() for _ in range(fitness.variables)]
        self._fitness = fitness
        self._values: dict[bytes, float] = {}
        self._errors: dict[bytes, tuple[int, float]] = {}  # each after the first so many terms
        # The terms again, as arrays. A short one is filled up with a variable that is always 1.
        self._members = np.full((1, 64), fitness.variables)
        self._coefficients = np.zeros(64)
        self.tolerance = 0.0  # errors up to this size are those of 64-bit floats

    def string_of(self, ones: Collection[int]) -> Bits:
        string = np.zeros(self._fitness.variables, np.uint8)
        string[list(ones)] = 1
        return string

    def error(self, ones: Collection[int]) -> float:
        """f minus the model at the string with just these ones, or 0 within float error."""
        string, terms = self.string_of(ones), len(self.terms)
        key = np.packbits(string).tobytes()
        counted, error = self._errors.get(key) or (0, float(self.values(string[None])[0]))
        if counted < terms:
            padded = np.frombuffer(string.tobytes() + b"\1", bool)
            holds = np.logical_and.reduce(padded.take(self._members[:, counted:terms]))
            error -= float(np.add.reduce(self._coefficients[counted:terms][holds]))
        self._errors[key] = terms, error
        return error if abs(error) > self.tolerance else 0.0

    def values(self, strings: Bits) -> Floats:
        keys = [row.tobytes() for row in np.packbits(strings, axis=1)]
        if fresh := [at for at, key in enumerate(keys) if key not in self._values]:
            values = self._fitness.evaluate(strings[fresh]).tolist()
            self._values.update(zip([keys[at] for at in fresh], values, strict=True))
            outputs = self._fitness.outputs
            self.tolerance = 0.0 if outputs.are_exact else _FLOAT_ERROR * outputs.largest
        return np.array([self._values[key] for key in keys])

    def coefficients(self, scope: Scope) -> Floats:
        """The function's own, for each subset of a scope."""
        patterns = all_patterns(len(scope))
        strings = np.zeros((len(patterns), self._fitness.variables), np.uint8)
        strings[:, list(scope)] = patterns
        return mobius(self.values(strings))

    def fit(self, scope: Scope) -> list[Scope]:
        """Make the model exact on all subsets of a scope, and return the terms that are new."""
        coefficients, added = self.coefficients(scope), []
        # Finer than the tolerance, or many small terms together could outlast it.
        least = self.tolerance / 64
        for term, coefficient in zip(subsets_of(scope), coefficients.tolist(), strict=True):
            if abs(coefficient) > least and term not in self.terms:
                self._add(term, coefficient)
                added.append(term)
        return added

    def _add(self, term: Scope, coefficient: float) -> None:
        place, (order, room) = len(self.terms), self._members.shape
        if place == room or len(term) > order:
            more = (0, max(len(term) - order, 0)), (0, room * (place == room))
            self._members = np.pad(self._members, more, constant_values=self._fitness.variables)
            self._coefficients = np.pad(self._coefficients, more[1])
        self._members[: len(term), place], self._coefficients[place] = term, coefficient
        self.terms[term] = coefficient
        for variable in term:
            self.partners[variable].update(other for other in term if other != variable)
