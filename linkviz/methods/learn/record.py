"""The record of how a function was learned."""

from dataclasses import dataclass

from linkviz.methods.run import Run


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LearnedRun(Run):
    checks: int  # fresh strings in a row that it had to get right
