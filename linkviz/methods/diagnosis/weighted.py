"""Why a link that a threshold decided is wrong."""

from collections.abc import Iterator

import numpy as np

from linkviz.methods.diagnosis.structure import explain_by_structure
from linkviz.methods.evidence.ranking import Ranking
from linkviz.methods.findings import Finding
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Links, link_tuples
from linkviz.runtime.words import count


def explain_by_weight(
    problem: Problem, run: Run, true_links: Links, spurious: Links, missed: Links
) -> Iterator[Finding]:
    assert run.weights and run.threshold is not None
    ranking, threshold = Ranking(run.weights, true_links), f"the threshold of {run.threshold:.3g}"
    weights = run.weights.of(spurious)
    lighter = np.searchsorted(ranking.true_weights, weights, side="right").tolist()
    by_structure = explain_by_structure(problem, run, spurious)
    for finding, weight, outweighed in zip(by_structure, weights.tolist(), lighter, strict=True):
        facts, brief = f"It weighs {weight:.3g}, against {threshold}", f"weighs {weight:.3g}"
        text = f"{facts}, and no less than {count(outweighed, 'true link')}."
        if outweighed and finding.cause == "unknown":
            text += " Its ends share no block."
            yield finding._replace(cause="outweighs", text=text, brief=brief)
        elif outweighed:
            yield finding._replace(text=f"{finding.text} {text}", brief=brief)
        else:
            text = f"{facts}. Every true link weighs more, so a higher threshold would drop it."
            yield finding._replace(cause="low-threshold", text=text, brief=brief)
    weights = run.weights.of(missed)
    heavier = ranking.counts_from(weights)[1].tolist()
    for link, weight, rivals in zip(link_tuples(missed), weights.tolist(), heavier, strict=True):
        facts = f"It weighs {weight:.3g}, under {threshold}"
        reason = (
            ("outweighed", f"{facts}, and no more than {count(rivals, 'pair')} with no link.")
            if rivals
            else ("high-threshold", f"{facts}, yet more than every pair with no link.")
        )
        yield Finding(link, "missed", *reason, brief=f"weighs {weight:.3g}")
