"""The linkage tree of LTGA, GOMEA and P3, after Thierens: average linkage on mutual information."""

from collections.abc import Iterator
from dataclasses import replace

from linkviz.methods.contract import Method
from linkviz.methods.diagnosis.causes import larger
from linkviz.methods.findings import TREE_CAUSES, Remedy
from linkviz.methods.options import CLIMBS, POPULATION, STRINGS, THRESHOLD
from linkviz.methods.run import Run, State
from linkviz.methods.sentences import new_links
from linkviz.problem.model import Problem

_NAMED = 5  # variables of a cluster
_MOST_CLIMBS_TO_TRY, _MOST_CLIMBING = 16, 4e9  # times as many, within climbs × variables²


def _describe_merge(problem: Problem, state: State) -> str:
    tree = state.run.hierarchy
    assert tree
    *nodes, height, _ = tree.merges[state.position - 1].tolist()

    def cluster(node: float) -> str:
        names = [problem.name(variable) for variable in tree.members(int(node))]
        more = [f"and {len(names) - _NAMED + 1:,} more"] * (len(names) > _NAMED)
        return "{" + " ".join(names[: _NAMED - len(more)] + more) + "}"

    merge = f"{' and '.join(map(cluster, nodes))} merge at a similarity of {max(1 - height, 0):.2g}"
    if height > tree.cut:
        return f"{merge}, less than the cut's {1 - tree.cut:.2g}, so no link is added."
    return f"{merge}: {new_links(state)}."


def _remedies(method: Method, run: Run, cause: str) -> Iterator[Remedy]:
    most = min(
        _MOST_CLIMBS_TO_TRY * max(run.population or 0, CLIMBS // 4),
        _MOST_CLIMBING / run.variables**2,
    )
    if cause != "overlap":
        yield from larger(method, run, run.fixed_settings, most=int(most))


TREE = Method(
    name="linkage-tree",
    title="Linkage tree",
    options=(replace(POPULATION, label="Climbs", placeholder=str(CLIMBS)), STRINGS, THRESHOLD),
    detector=f"{__name__}.detector:detect",
    cap=16_384,
    needs_fitness=False,
    views=("dendrogram", "steps", "heatmaps", "weights", "hunt"),
    pseudocode=(
        "Climb from n random strings",
        "Take the mutual information of each pair",
        "Until one cluster is left:",
        " Merge the two that are most similar on average",
        "Cut where similarity falls most, and return the clusters",
    ),
    line_of_step=3,
    describe_step=_describe_merge,
    causes=TREE_CAUSES,
    explainer="linkviz.methods.diagnosis.clusters:explain_clusters",
    remedies=_remedies,
)
