"""A set of strings, packed for the kernels."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linkviz.methods.randomness import Stream, random_stream
from linkviz.methods.settings import Settings
from linkviz.runtime import limits
from linkviz.runtime.arrays import Bits, Ints, Words
from linkviz.runtime.errors import InputError


@dataclass(frozen=True, eq=False)
class Population:
    columns: Words  # bit b of columns[w, v] is variable v of string 64·w + b
    size: int
    draw: int = 0  # populations of one seed with different draws are independent

    @classmethod
    def random(cls, size: int, variables: int, seed: int | None, draw: int = 0) -> Population:
        """Uniform strings. A larger population of the same seed starts with the same strings."""
        limits.require(size * variables, limits.POPULATION_BITS, "bits (strings × variables)")
        source = random_stream(seed, Stream.STRINGS, draw).bit_generator
        return cls(source.random_raw((-(-size // 64), variables)), size, draw)

    @classmethod
    def of(cls, strings: Bits, draw: int = 0) -> Population:
        padded = np.pad(strings.T, ((0, 0), (0, -len(strings) % 64)))
        packed = np.ascontiguousarray(np.packbits(padded, axis=1, bitorder="little"))
        return cls(np.ascontiguousarray(packed.view(np.uint64).T), len(strings), draw)

    @classmethod
    def asked_for(cls, settings: Settings, variables: int) -> Population | None:
        """The population that the settings fix, or None where they leave it to the method."""
        if settings.strings:
            return cls.of(strings_from_text(settings.strings, variables))
        size = settings.population
        return cls.random(size, variables, settings.seed) if size else None

    @cached_property
    def by_variable(self) -> Bits:
        """The bits with shape (variables, strings)."""
        packed = np.ascontiguousarray(self.columns.T).view(np.uint8)
        return np.unpackbits(packed, axis=1, count=self.size, bitorder="little")

    @property
    def strings(self) -> Bits:
        return self.by_variable.T

    def part(self, rows: Ints, variables: list[int]) -> Bits:
        """Some variables of some strings, with shape (rows, variables)."""
        part: Bits = self.by_variable[np.array(variables)[None], rows[:, None]]
        return part

    def ones_in(self, rows: Ints) -> Ints:
        """For each variable, how many of these strings have a 1."""
        mask = np.zeros(len(self.columns), np.uint64)
        np.bitwise_or.at(mask, rows >> 6, np.uint64(1) << (rows & 63).astype(np.uint64))
        words = np.flatnonzero(mask)
        ones: Ints = np.bitwise_count(self.columns[words] & mask[words, None]).sum(0, np.int64)
        return ones

    def packed_string(self, index: int) -> Bits:
        """One string, eight bits to a byte."""
        return np.packbits(self.columns[index >> 6] >> np.uint64(index & 63) & np.uint64(1) != 0)

    def __getstate__(self) -> dict[str, Any]:
        return {"columns": self.columns, "size": self.size, "draw": self.draw}


def strings_from_text(lines: Sequence[str], variables: int) -> Bits:
    for index, line in enumerate(lines):
        if line.strip("01"):
            raise InputError(f"String {index + 1} holds “{line.strip('01')[0]}”; use only 0 and 1.")
        if len(line) != variables:
            raise InputError(
                f"String {index + 1} has {len(line):,} bits, but there are {variables:,} variables."
            )
    digits = np.frombuffer("".join(lines).encode(), np.uint8).reshape(len(lines), variables)
    return digits - np.uint8(ord("0"))


def strings_as_text(strings: Bits) -> tuple[str, ...]:
    return tuple(row.tobytes().decode() for row in strings.astype(np.uint8) + ord("0"))
