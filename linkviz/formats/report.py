"""Results as plain data for JSON, with variables counted from 1."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linkviz.analysis.outcome import Outcome
from linkviz.analysis.weighing import quality_by_generation
from linkviz.methods.thresholds import least_weight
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
        "precision": score.precision if score else None,
        "recall": score.recall if score else None,
        "steps": [
            {
                "variable": None if state.variable is None else state.variable + 1,
                "new": from_one(as_links(state.new)),
                "known": from_one(as_links(state.again)),
            }
            | ({"withdrawn": from_one(as_links(state.gone))} if len(state.gone) else {})
            for state in map(run.state, range(1, run.steps + 1))
        ],
        "notes": [*run.all_notes, *(score.notes if score else ())],
    }
    if run.weights:
        ranking = score.ranking() if score else None
        report["threshold"] = least_weight(run)
        report["average_precision"] = ranking.average_precision if ranking else None
        report["fill"] = ranking.fill if ranking else None
    if score and score.blocks:
        report["blocks_as_nodes"] = 1 - len(score.blocks_left_out) / score.blocks
    if run.generations:
        report["generations"] = [row._asdict() for row in quality_by_generation(outcome)]
    if run.reported_groups is not None:
        report["groups"] = [from_one(group) for group in run.groups]
    return report
