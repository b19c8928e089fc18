"""Why another program's links are wrong, as far as its result shows."""

from collections.abc import Iterator

from linkviz.methods.diagnosis.clusters import explain_clusters
from linkviz.methods.diagnosis.structure import explain_by_structure
from linkviz.methods.findings import Finding
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Links, link_tuples, partners
from linkviz.runtime.words import count


def explain(problem: Problem, run: Run, spurious: Links, missed: Links) -> Iterator[Finding]:
    if run.hierarchy:
        yield from explain_clusters(problem, run, spurious, missed)
        return
    yield from explain_by_structure(problem, run, spurious)
    for link in link_tuples(missed):
        common = set(partners(run.links, link[0])) & set(partners(run.links, link[1]))
        shared = count(len(common), "common partner")
        text = f"The cause is unknown. The result does not have it, and gives its ends {shared}."
        yield Finding(link, "missed", "unknown", text)
