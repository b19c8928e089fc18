"""Why a run missed a link, as far as its strings show."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np

from linkviz.methods.diagnosis.neighbourhood import SAMPLED, Neighbourhood
from linkviz.methods.diagnosis.variety import Variety
from linkviz.methods.findings import Finding, Reason
from linkviz.methods.run import Run
from linkviz.methods.sentences import describe_bits
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, Links, link_tuples
from linkviz.runtime.words import count


class Miss:
    """One missed link, with the true change of df that it makes on each of the run's strings."""

    def __init__(
        self, problem: Problem, run: Run, link: Link, around: Neighbourhood, variety: Variety
    ) -> None:
        assert run.sample
        self.link, self._problem, self._run = link, problem, run
        self._around, self._variety = around, variety
        self.changes = around.changes(run.sample.by_variable[around.variables].T, link)

    @property
    def witnesses_held(self) -> str:
        held = int(np.count_nonzero(self.changes))
        witnesses = count(held, "witness", "witnesses") if held else "no witness"
        return f"The run's {count(len(self.changes), 'string')} held {witnesses}"

    @property
    def largest_change(self) -> str:
        strings = count(len(self.changes), "string")
        return f"On the run's {strings} the link moves df by at most {self.changes.max():.3g}"

    @property
    def rarity(self) -> str:
        share, needed = self._around.witness_share(self.link)
        if share == 1:
            return "Every string is one."
        rarity = f"about 1 in {1 / share:,.0f}" if share else f"fewer than 1 in {SAMPLED:,}"
        example = f", such as any with {describe_bits(self._problem, needed)}" if needed else ""
        return f"Of all strings, {rarity} is one{example}."

    def within_tolerance(self) -> Reason | None:
        """For a method that holds each change against the tolerance."""
        if 0 < self.changes.max() <= (self._run.settings.tolerance or 0):
            return "tolerance", f"{self.largest_change}, which is within the tolerance."
        return None

    def poor_sample(self) -> Reason | None:
        if lack := self._variety.lack(self._around.variables):
            return "low-variety", f"{lack} {self.witnesses_held}. {self.rarity}"
        if not self.changes.any():
            return "rare-context", f"{self.witnesses_held}. {self.rarity}"
        return None


def explain_missed(
    problem: Problem, run: Run, links: Links, reason: Callable[[Miss], Reason]
) -> Iterator[Finding]:
    step_of = {variable: step for step, variable in enumerate(run.timeline.variables.tolist())}
    around, variety = lru_cache(maxsize=16)(Neighbourhood), Variety(problem, run)
    for link in link_tuples(links):
        shared = tuple(block for block in problem.blocks_of(link[0]) if link[1] in block.variables)
        miss = Miss(problem, run, link, around(shared, shared[0].variables[0]), variety)
        step = min((step_of[end] for end in link if end in step_of), default=None)
        held = count(int(np.count_nonzero(miss.changes)), "witness", "witnesses")
        yield Finding(link, "missed", *reason(miss), step, brief=f"{held} in the run")


def explain_false_witnesses(run: Run, spurious: Links) -> Iterator[Finding]:
    """The pair is not linked, so its true change of df is zero on every string."""
    reason = (
        ("noise", "Noise alone moved df past the tolerance, and was taken for a witness.")
        if run.settings.noise
        else ("unknown", "Its change of df is at the edge of what 64-bit floats resolve.")
    )
    for link, step in zip(link_tuples(spurious), run.found_in(spurious), strict=True):
        yield Finding(link, "spurious", *reason, step)
