"""Why the clusters of a linkage tree differ from the blocks."""

from collections.abc import Iterator
from functools import cache

from linkviz.methods.findings import Finding, Reason
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, Links, link_tuples, partners


def explain_clusters(
    problem: Problem, run: Run, spurious: Links, missed: Links
) -> Iterator[Finding]:
    tree, name, converged = run.hierarchy, problem.name, run.state(run.steps).evidence.converged
    assert tree and run.weights and converged is not None
    partners_of = cache(lambda variable: set(partners(problem.truth.links, variable)))
    cut = f"the cut's similarity of {1 - tree.cut:.2g}"

    def why_missed(link: Link, similar: str) -> Reason:
        for end in (end for end in link if converged[end]):
            return "constant-bit", f"{name(end)} never varies, so it shares no information."
        for end, other in link, link[::-1]:
            held = (v for v in partners_of(end) if tree.clusters[v] == tree.clusters[end])
            for rival in sorted(set(held) - partners_of(other))[:1]:
                return "overlap", (
                    f"{name(end)} is clustered with its partner {name(rival)}, which has no link "
                    f"to {name(other)}. No cluster can hold both links and only true ones."
                )
        text = f"{similar}, and their clusters join only at less than {cut}."
        for end, other in link, link[::-1]:
            for rival in sorted(partners_of(end) - partners_of(other) - {other})[:1]:
                return "split", (
                    f"{text} No cut would be exact, as {name(end)}'s partner {name(rival)} has no "
                    f"link to {name(other)}."
                )
        return "split", text

    for kind, links in ("spurious", spurious), ("missed", missed):
        steps = run.found_in(links) if kind == "spurious" else [None] * len(links)
        weights = run.weights.of(links).tolist()
        for link, weight, step in zip(link_tuples(links), weights, steps, strict=True):
            similar = f"{name(link[0])} and {name(link[1])} have a similarity of {weight:.2g}"
            merged = "merged", f"{similar}, and their clusters join at no less than {cut}."
            reason = why_missed(link, similar) if kind == "missed" else merged
            yield Finding(link, kind, *reason, step, brief=f"similarity {weight:.2g}")
