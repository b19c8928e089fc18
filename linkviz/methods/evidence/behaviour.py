"""What a run has found out about the rounding and the noise of a fitness function."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SteadyNoise:
    """Most evaluations are off, so values are averaged."""

    deviation: float  # of one evaluation, outliers aside
    resolution: float  # the smallest change that the averaging sets out to find

    def __str__(self) -> str:
        return (
            "the same string gets different fitness values, with a standard deviation of about "
            f"{self.deviation:.2g}"
        )


@dataclass(frozen=True)
class RareNoise:
    """Most evaluations are right, so values are put to a vote."""

    wrong: int  # evaluations that differed from their string's usual value
    repeated: int

    def __str__(self) -> str:
        return (
            "now and then the same string gets different fitness values "
            f"({self.wrong:,} of {self.repeated:,} repeated evaluations)"
        )


@dataclass(frozen=True)
class Behaviour:
    """The default is a function that repeats itself, to the precision of 64-bit floats."""

    noise: SteadyNoise | RareNoise | None = None
    rounding: float = 0.0  # changes up to this size are put down to rounding
    float_error: float = 0.0  # and up to this size, to 64-bit arithmetic on inexact values
    real_step: float = 0.0  # the size of changes that looked like rounding, and are not
    repeated: int | None = None  # evaluations that checked a black box for noise

    @property
    def resolution(self) -> float:
        """A link that never changes df by more than this could be missed."""
        # Rounding can also shrink a real change, by as much as it can invent.
        steady = self.noise.resolution if isinstance(self.noise, SteadyNoise) else 0.0
        return max(2 * self.rounding, 2 * self.float_error, steady)

    @property
    def notes(self) -> tuple[str, ...]:
        notes = []
        if self.noise:
            notes.append(f"The function is not deterministic: {self.noise}.")
        if self.rounding:
            notes.append(
                "The function's values look rounded, so changes of df up to "
                f"{self.rounding:.2g} are not taken for links."
            )
        elif self.real_step:
            notes.append(
                f"Changes of df as small as {self.real_step:.2g} could not be put down to "
                "rounding, and count as links."
            )
        if self.resolution > 2 * self.float_error:
            notes.append(f"A {self._limit}.")
        return tuple(notes)

    @property
    def assurances(self) -> tuple[str, ...]:
        """How far a black box was checked for noise, and what floats leave open."""
        notes = []
        if self.repeated and not self.noise:
            rounding = "" if self.notes or self.float_error else ", and no rounding showed"
            notes.append(f"All {self.repeated:,} repeated evaluations agreed{rounding}.")
        elif self.repeated == 0 and not self.noise:
            notes.append("No string was evaluated twice, so noise has not been ruled out.")
        if 0 < self.resolution == 2 * self.float_error:
            notes.append(f"In 64-bit floats of the size of these values, a {self._limit}.")
        return tuple(notes)

    @property
    def _limit(self) -> str:
        return f"link that never changes df by more than {self.resolution:.2g} could be missing"
