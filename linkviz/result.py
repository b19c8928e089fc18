"""What `linkviz.detect` returns."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from linkviz.analysis.outcome import Outcome
from linkviz.analysis.score import score_run
from linkviz.document.model import Document
from linkviz.formats.saving import save_as
from linkviz.methods.evidence.coassociation import CoAssociation
from linkviz.methods.evidence.optima import Optima
from linkviz.methods.evidence.ranking import Ranking
from linkviz.methods.findings import Finding
from linkviz.methods.run import Run
from linkviz.methods.thresholds import least_weight
from linkviz.problem.graphs import link_graph, link_matrix
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Floats, Link, Links, as_links, link_tuples
from linkviz.runtime.display import has_display, require_libraries

if TYPE_CHECKING:
    import networkx as nx

    from linkviz.draw.export.render import Figures


@dataclass(frozen=True)
class Step:
    variable: int | None  # the one perturbed, if there is one
    new: list[Link]
    known: list[Link]  # found again
    evaluations: int  # spent by the end of this step
    withdrawn: list[Link]


@dataclass(frozen=True, repr=False)
class Result:
    """A run, together with the problem that it ran on. In a notebook it can be stepped and played.

    Attributes
    ----------
    problem : Problem
    method : str
    seed, population : int
        The population is None for a detector that has none.
    links : list of tuple
        The pairs found, sorted.
    graph : networkx.Graph
    matrix : ndarray
        The same links, as a symmetric array of 0 and 1.
    groups : list of list
        The method's own groups, or else the maximal cliques.
    weights : ndarray or None
        A symmetric weight for each pair, if the method gave them.
    learned : Problem or None
        The function itself, from a method that learns it.
    threshold : float or None
        The least weight of a link, where weights decide the links.
    precision, recall : float or None
        None for a black box.
    average_precision, fill : float or None
        Of the weights, over all thresholds. Fill is, for a variable with d true partners, the share
        of its d heaviest pairs that are true.
    steps : list of Step
    missed, spurious : list of tuple or None
        None for a black box.
    notes : tuple of str
        How far the links can be trusted.

    Examples
    --------
    >>> import linkviz
    >>> result = linkviz.detect("C4_5", "probe", seed=1)
    >>> len(result.links), result.missed, result.spurious
    (25, [], [])
    """

    document: Document
    run: Run

    @property
    def problem(self) -> Problem:
        return self.document.problem

    @property
    def method(self) -> str:
        return self.run.method

    @property
    def seed(self) -> int | None:
        return self.run.seed

    @property
    def population(self) -> int | None:
        return self.run.population

    @property
    def evaluations(self) -> int:
        """All that were spent on finding the links: the run's, and the search for its size."""
        return self.run.evaluations + self.run.search_evaluations

    @property
    def search_evaluations(self) -> int:
        """The part of `evaluations` that population "auto" spent on its trials and checks."""
        return self.run.search_evaluations

    @property
    def audit_evaluations(self) -> int:
        """Those spent besides, on checking groups against a black box."""
        return self.run.audit_evaluations

    @property
    def resolution(self) -> float:
        """Noise or rounding could hide a link that never changes df by more than this."""
        return self.run.behaviour.resolution

    @property
    def notes(self) -> tuple[str, ...]:
        return self._outcome.notes

    @property
    def links(self) -> list[Link]:
        return link_tuples(self.run.links)

    @property
    def graph(self) -> nx.Graph[int]:
        return link_graph(self.run.variables, self.run.links)

    @property
    def matrix(self) -> Bits:
        return link_matrix(self.run.variables, self.run.links)

    @property
    def groups(self) -> list[list[int]]:
        return self.run.groups

    @property
    def weights(self) -> Floats | None:
        return self.run.weights.matrix() if self.run.weights else None

    @property
    def learned(self) -> Problem | None:
        return self.run.learned

    @property
    def threshold(self) -> float | None:
        return least_weight(self.run)

    @property
    def precision(self) -> float | None:
        return self._outcome.score.precision if self._outcome.score else None

    @property
    def recall(self) -> float | None:
        return self._outcome.score.recall if self._outcome.score else None

    @property
    def average_precision(self) -> float | None:
        return self._ranking.average_precision if self._ranking else None

    @property
    def fill(self) -> float | None:
        return self._ranking.fill if self._ranking else None

    @cached_property
    def _ranking(self) -> Ranking | None:
        return self._outcome.score.ranking() if self._outcome.score else None

    @cached_property
    def steps(self) -> list[Step]:
        spent = self.run.timeline.spent.tolist()
        return [
            Step(state.variable, _pairs(state.new), _pairs(state.again), cost, _pairs(state.gone))
            for state, cost in zip(
                map(self.run.state, range(1, len(spent) + 1)), spent, strict=True
            )
        ]

    @property
    def missed(self) -> list[Link] | None:
        return link_tuples(self._outcome.score.missed) if self._outcome.score else None

    @property
    def spurious(self) -> list[Link] | None:
        return link_tuples(self._outcome.score.spurious) if self._outcome.score else None

    @property
    def optima(self) -> Bits:
        """The distinct local optima, one a row, for a method that climbs."""
        return self._optima.strings

    @property
    def coassociation(self) -> CoAssociation:
        """The optima's matrices: `counts(k, q)`, `similarity(k, q)`, `consensus()` and `phi()`."""
        return self._optima.coassociation

    def explain(self) -> list[Finding]:
        """Return the cause of each wrong link.

        On a black box this spends evaluations, and lists the links that no witness confirms.

        Returns
        -------
        list of Finding
            Each has `link`, `kind`, `cause` and `text`.
        """
        from linkviz.analysis.explain import diagnose

        return diagnose(self.problem, self.run).findings

    def save(self, path: str | os.PathLike[str], kind: str = "") -> None:
        """Write the result as ``linkviz detect -o`` would.

        Parameters
        ----------
        path : str or path
            Its ending says what to write, such as ".graphml", ".csv" or ".linkviz".
        kind : str, optional
            An export by name, such as "matrix", whatever the ending.
        """
        save_as(Path(path), self.document, self._outcome, kind)

    @cached_property
    def _outcome(self) -> Outcome:
        return Outcome(self.run, score_run(self.problem, self.run))

    @property
    def _optima(self) -> Optima:
        if not self.run.optima:
            raise AttributeError(f"A result of {self._outcome.method.title} has no local optima.")
        return self.run.optima

    def _repr_html_(self) -> str:
        figures = self._figures()
        from linkviz.draw.export.notebook import run_player

        return run_player(figures)

    def _repr_png_(self) -> bytes:
        figure = self._figures().still("graph", None)
        from linkviz.draw.export.files import png_bytes

        return png_bytes(figure, (720, 480))

    def _figures(self) -> Figures:
        require_libraries(for_window=False)
        from linkviz.draw.export.files import require_application
        from linkviz.draw.export.render import Figures

        require_application(offscreen=not has_display())  # `show` may want this application later
        return Figures(self.document, self._outcome)

    def __repr__(self) -> str:
        return repr(self.run).replace("<Run", "<Result")


def _pairs(links: Links) -> list[Link]:
    return link_tuples(as_links(links))
