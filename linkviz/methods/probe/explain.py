"""Why probing's links are wrong. Its strings are those of its rounds."""

from collections.abc import Iterator

from linkviz.methods.diagnosis.missed import Miss, explain_false_witnesses, explain_missed
from linkviz.methods.findings import Finding, Reason
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Links


def explain(problem: Problem, run: Run, spurious: Links, missed: Links) -> Iterator[Finding]:
    resolution = run.behaviour.resolution

    def reason(miss: Miss) -> Reason:
        if found := miss.within_tolerance() or miss.poor_sample():
            return found
        if miss.changes.max() < resolution:
            hidden = f"the noise hides changes under {resolution:.2g}"
            return "noise", f"{miss.largest_change}, and {hidden}."
        if run.settings.noise:
            return "unknown", f"{miss.witnesses_held}. Noise or other flips may have hidden it."
        return "masked", (
            f"{miss.witnesses_held}, but each test flipped other variables too, and none led to "
            f"this pair. {miss.rarity}"
        )

    yield from explain_false_witnesses(run, spurious)
    yield from explain_missed(problem, run, missed, reason)
