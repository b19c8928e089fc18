"""A run's weights or co-association matrices, and the choices of how to show them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linkviz.analysis.outcome import Outcome
from linkviz.analysis.sorting import row_order
from linkviz.draw.figures.measures import FOURFOLD, PAIRS, Measures
from linkviz.draw.primitives.cells import Colours, RowOrder
from linkviz.draw.primitives.diverging import UNDEFINED, diverging_table
from linkviz.draw.primitives.theme import COLOUR_MAPS, colour_table, rgb
from linkviz.draw.view_state import ViewState
from linkviz.methods.evidence.generation import NOTHING, Generation
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats, Ints

SHOWS = {
    "similarity": "Similarity, all four",
    "dissimilarity": "Dissimilarity, all four",
    **{f"similarity {p}": f"Similarity({p[0]},{p[1]})" for p in PAIRS},
    **{f"dissimilarity {p}": f"Dissimilarity({p[0]},{p[1]})" for p in PAIRS},
    "count": "Counts, all four",
    **{f"count {p}": f"Count({p[0]},{p[1]})" for p in PAIRS},
    "consensus": "Consensus",
    "phi": "Correlation φ",
    "single": "The newest optimum alone",
    "weights": "Weight of each pair",
}
_RANGES = {"full": "Full range", "data": "Data's range"}
_OUTLINES = {
    "none": "No outlines",
    "true": "True blocks",
    "found": "Found groups",
    "both": "Both outlines",
}
# Outlines are painted one by one, so a frame's time limits their number.
_MOST_OUTLINED_SETS, _MOST_PIECES = 3000, 12


@dataclass(frozen=True, eq=False)
class Heatmaps:
    problem: Problem
    measures: Measures
    order: RowOrder
    colour_map: str = "Viridis"  # for amounts; signed values have their own
    true_outlines: bool = False
    found_outlines: bool = False
    with_dendrogram: bool = False
    evidence: Generation = NOTHING  # of the step in view

    @property
    def run(self) -> Run:
        return self.measures.run

    @cached_property
    def table(self) -> Colours:
        """A colour for each shade, and a last one for no value."""
        table = diverging_table() if self.measures.is_signed else colour_table(self.colour_map)
        return np.vstack([table, rgb(UNDEFINED)]).astype(np.uint8)

    @cached_property
    def outlines(self) -> list[tuple[bool, Floats]]:
        """Whether they are the found groups, and rectangles of cells as (x, y, width, height)."""
        place = np.argsort(self.order.variables)
        true = [block.variables for block in self.problem.blocks] if self.true_outlines else []
        tree = self.evidence.hierarchy
        found = tree.standing if tree and tree.made is not None else self.evidence.groups or []
        found = found if self.found_outlines else []
        return [
            (is_found, _rectangles(sets, place))
            for is_found, sets in ((True, found), (False, true))
            if sets
        ]

    @property
    def legend(self) -> list[str]:
        shown = {
            "group found": self.found_outlines and self.evidence.groups,
            f"{self.problem.truth_word} block": self.true_outlines and self.problem.blocks,
            "never varied": self.measures.is_signed and self.measures.counts.is_constant.any(),
        }
        return [text for text, is_shown in shown.items() if is_shown]


def choices_for(run: Run | None, with_dendrogram: bool) -> dict[str, dict[str, str]]:
    """The titles of the values that each part of the view's state can take."""
    has_optima = not run or bool(run.optima)
    shows = {
        key: title
        for key, title in SHOWS.items()
        if (key == "weights") != has_optima and not (with_dendrogram and key in FOURFOLD)
    }
    colours = {name: name for name in COLOUR_MAPS}
    return {"show": shows, "outlines": _OUTLINES, "colours": colours, "range": _RANGES}


def heatmaps_of(
    problem: Problem,
    outcome: Outcome,
    state: ViewState,
    position: int | None,
    with_dendrogram: bool,
) -> Heatmaps:
    """`position` counts steps or optima. None is the end."""
    run = outcome.run
    evidence = run.state(run.steps if position is None else position).evidence
    tree = evidence.hierarchy if with_dendrogram else None
    choices = choices_for(outcome.run, with_dendrogram)
    keys = {name: state[name] if state[name] in c else next(iter(c)) for name, c in choices.items()}
    measures = Measures(
        outcome.run,
        keys["show"],
        optima=None if with_dendrogram else position,
        weights=evidence.weights,
        full_range=keys["range"] == "full" and keys["show"] != "weights",
        strong=outcome.strong_pairs,
    )
    return Heatmaps(
        problem,
        measures,
        RowOrder(tree.leaves if tree else row_order(problem, outcome, state.get("order", "index"))),
        colour_map=keys["colours"],
        true_outlines=keys["outlines"] in ("true", "both"),
        found_outlines=keys["outlines"] in ("found", "both"),
        with_dendrogram=with_dendrogram,
        evidence=evidence,
    )


def _rectangles(sets: Sequence[Sequence[int]], place: Ints) -> Floats:
    found, place_of = [], place.tolist()
    for members in [members for members in sets if len(members) > 1][:_MOST_OUTLINED_SETS]:
        taken = {place_of[member] for member in members}
        starts = sorted(at for at in taken if at - 1 not in taken)[:_MOST_PIECES]
        ends = sorted(at + 1 for at in taken if at + 1 not in taken)
        pieces = [(start, end - start) for start, end in zip(starts, ends, strict=False)]
        found += [(x, y, width, height) for x, width in pieces for y, height in pieces]
    return np.array(found, float).reshape(-1, 4)
