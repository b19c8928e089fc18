"""Results as plain data for JSON, with variables counted from 1."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linkviz.analysis.outcome import Outcome
from linkviz.runtime.arrays import as_links


def from_one(variables: ArrayLike) -> Any:
    return (np.asarray(variables, np.int64) + 1).tolist()


def run_report(outcome: Outcome) -> dict[str, Any]:
    run, score = outcome.run, outcome.score
    report = {
        "method": run.method,
        "seed": run.seed,
        "population": run.population,
        "evaluations": run.evaluations + run.search_evaluations,
        "search_evaluations": run.search_evaluations,
        "audit_evaluations": run.audit_evaluations,
        "resolution": run.behaviour.resolution,
        "links": from_one(run.links),
        "missed": from_one(score.missed) if score else None,
        "spurious": from_one(score.spurious) if score else None,
        "steps": [
            {
                "variable": None if state.variable is None else state.variable + 1,
                "new": from_one(as_links(state.new)),
                "known": from_one(as_links(state.again)),
            }
            | ({"withdrawn": from_one(as_links(state.gone))} if len(state.gone) else {})
            for state in map(run.state, range(1, run.steps + 1))
        ],
        "notes": list(run.all_notes),
    }
    if run.reported_groups is not None:
        report["groups"] = [from_one(group) for group in run.groups]
    return report
