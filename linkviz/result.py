"""What `linkviz.detect` returns."""

from __future__ import annotations

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from linkviz.analysis.findings import Finding
from linkviz.analysis.outcome import Outcome
from linkviz.analysis.score import score_run
from linkviz.document.model import Document
from linkviz.formats.saving import save_as
from linkviz.methods.lllc.matrices import CoAssociation
from linkviz.methods.lllc.record import OptimaRun
from linkviz.methods.run import Run, Step
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Bits, Link, link_tuples
from linkviz.runtime.display import has_display, require_libraries

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, repr=False)
class Result:
    """A run, together with the problem that it ran on. In a notebook it shows as a picture."""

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
    def population(self) -> int:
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
        """Those spent besides, on checking LLLC's groups against a black box."""
        return self.run.audit_evaluations

    @property
    def resolution(self) -> float:
        """Noise or rounding could hide a link that never changes df by more than this."""
        return self.run.behaviour.resolution

    @property
    def notes(self) -> tuple[str, ...]:
        return self.run.all_notes

    @property
    def links(self) -> list[Link]:
        return link_tuples(self.run.links)

    @property
    def graph(self) -> nx.Graph[int]:
        return self.run.graph

    @property
    def matrix(self) -> Bits:
        return self.run.matrix

    @property
    def groups(self) -> list[list[int]]:
        return self.run.groups

    @property
    def steps(self) -> list[Step]:
        return self.run.steps

    @property
    def missed(self) -> list[Link] | None:
        return link_tuples(self._outcome.score.missed) if self._outcome.score else None

    @property
    def spurious(self) -> list[Link] | None:
        return link_tuples(self._outcome.score.spurious) if self._outcome.score else None

    @property
    def optima(self) -> Bits:
        return self._lllc.optima

    @property
    def coassociation(self) -> CoAssociation:
        """LLLC's matrices: `counts(k, q)`, `similarity(k, q)`, `consensus()` and `phi()`."""
        return self._lllc.coassociation

    def explain(self) -> list[Finding]:
        from linkviz.analysis.explain import explain

        return explain(self.problem, self.run).findings

    def save(self, path: str | os.PathLike[str], kind: str = "") -> None:
        """Write the result as `linkviz detect -o` would."""
        save_as(Path(path), self.document, self._outcome, kind)

    @cached_property
    def _outcome(self) -> Outcome:
        return Outcome(self.run, score_run(self.problem, self.run))

    @property
    def _lllc(self) -> OptimaRun:
        if not isinstance(self.run, OptimaRun):
            raise AttributeError("Only the result of LLLC has optima and their matrices.")
        return self.run

    def _repr_png_(self) -> bytes:
        require_libraries(for_window=False)
        from linkviz.draw.export.files import png_bytes, require_application
        from linkviz.draw.export.render import Views

        require_application(offscreen=not has_display())  # `show` may want this application later
        return png_bytes(Views(self.document, self._outcome).still("graph", None), (720, 480))

    def __repr__(self) -> str:
        return repr(self.run).replace("<Run", "<Result")
