"""Why LINC's links are wrong."""

from collections.abc import Iterator

from linkviz.methods.diagnosis.missed import Miss, explain_false_witnesses, explain_missed
from linkviz.methods.findings import Finding, Reason
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Links


def explain(problem: Problem, run: Run, spurious: Links, missed: Links) -> Iterator[Finding]:
    def reason(miss: Miss) -> Reason:
        if found := miss.within_tolerance():
            return found
        if miss.changes.any() and run.settings.noise:
            return "noise", f"{miss.largest_change}, and noise brought that within the tolerance."
        return miss.poor_sample() or ("unknown", f"{miss.witnesses_held}.")

    yield from explain_false_witnesses(run, spurious)
    yield from explain_missed(problem, run, missed, reason)
