"""Scored runs: of one method, or of every method on one problem."""

from contextlib import suppress
from dataclasses import dataclass, replace

from linkviz.analysis.score import Score, score_run
from linkviz.methods.registry import METHODS, run_detector
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.settings import Settings
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import partners
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Outcome:
    """A run with its score. `doubt` says why, if the population did not settle."""

    run: Run
    score: Score | None
    doubt: str = ""

    @property
    def notes(self) -> tuple[str, ...]:
        """The run's notes. A doubt that names the noise has said all that matters."""
        return () if self.doubt and self.run.behaviour.noise else self.run.all_notes

    @property
    def invitation(self) -> str:
        """The label of a button that leads to its explanation, where there is something to read."""
        if self.doubt or (self.score and not self.score.exact):
            return "Why?"
        return "How sure?" if self.run.behaviour.notes or self.run.audit_evaluations else ""

    def word_for(self, kind: str) -> str:
        """What to call a kind of finding."""
        return self.score.spurious_word if self.score and kind == "spurious" else kind

    def true_partners(self, variable: int) -> set[int] | None:
        return set(partners(self.score.true_links, variable)) if self.score else None


def run_and_score(problem: Problem, settings: Settings, progress: Progress = silent) -> Outcome:
    try:
        run, doubt = run_detector(problem, settings, progress), ""
    except UnsettledError as error:
        run, doubt = error.run, str(error)
    return Outcome(run, score_run(problem, run), doubt)


def compare_methods(
    problem: Problem, settings: Settings, progress: Progress = silent
) -> list[Outcome]:
    """Each method with its own default population. Those that refuse the settings are left out."""
    outcomes = []
    for done, method in enumerate(METHODS):

        def report(share: float, doing: str, done: int = done) -> None:
            progress((done + share) / len(METHODS), doing)

        own = replace(settings, method=method, population=None, strings=())
        with suppress(InputError):
            outcomes.append(run_and_score(problem, own, report))
    return outcomes
