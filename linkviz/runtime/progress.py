"""How long computations report, and how they are stopped."""

from collections.abc import Callable

# Called often, with the share done (0 to 1) and what is going on. It may raise to cancel the work.
Progress = Callable[[float, str], None]

# Called as numba starts to compile a kernel, which a computation cannot report itself.
on_compiling: list[Callable[[], None]] = []


def silent(share: float, doing: str) -> None:
    """The progress report that goes nowhere."""
