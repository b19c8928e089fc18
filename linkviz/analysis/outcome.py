"""Scored runs: of one method, or of every method on one problem."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from linkviz.analysis.score import Score, score_run
from linkviz.analysis.seriation import seriate
from linkviz.analysis.strong_pairs import strong_pairs
from linkviz.methods.contract import Method
from linkviz.methods.registry import METHODS, method_of
from linkviz.methods.run import Run, UnsettledError
from linkviz.methods.running import run_detector
from linkviz.methods.settings import Settings
from linkviz.problem.masks import is_masked, masked
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Ints, Links, partners
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress, silent


@dataclass(frozen=True, eq=False)
class Outcome:
    """A run with its score. `doubt` says why, if the population did not settle."""

    run: Run
    score: Score | None
    doubt: str = ""
    is_on_masked_copy: bool = False  # and not on the problem as the user has it
    is_hidden: bool = False  # its score, and whatever else would give the answer away

    @property
    def method(self) -> Method:
        return method_of(self.run.settings)

    @property
    def notes(self) -> tuple[str, ...]:
        """The run's notes. A doubt that names the noise has said all that matters."""
        if self.doubt and self.run.behaviour.noise:
            return ()
        notes = *self.run.all_notes, *(self.score.notes if self.score else ())
        return tuple(note for note in notes if note not in self.doubt)

    @property
    def invitation(self) -> str:
        """The label of a button that leads to its explanation, where there is something to read."""
        if self.is_hidden:
            return ""
        if self.doubt or (self.score and not self.score.exact):
            return "Why?"
        return "How sure?" if self.run.behaviour.notes or self.run.audit_evaluations else ""

    @cached_property
    def found_order(self) -> Ints:
        """The variables in an order that shows the structure found. It may load SciPy."""
        run = self.run
        return seriate(run.variables, run.links, [run.hierarchy.leaves] if run.hierarchy else [])

    @cached_property
    def strong_pairs(self) -> Links:
        return strong_pairs(self.run)

    def word_for(self, kind: str) -> str:
        """What to call a kind of finding."""
        return self.score.spurious_word if self.score and kind == "spurious" else kind

    def true_partners(self, variable: int) -> set[int] | None:
        return set(partners(self.score.true_links, variable)) if self.score else None


def run_and_score(
    problem: Problem, settings: Settings, progress: Progress = silent, earlier: Run | None = None
) -> Outcome:
    try:
        run, doubt = run_detector(problem, settings, progress, earlier), ""
    except UnsettledError as error:
        run, doubt = error.run, str(error)
    return Outcome(run, score_run(problem, run), doubt)


def compare_methods(
    problem: Problem, settings: Settings, progress: Progress = silent, mask: bool = True
) -> list[Outcome]:
    """Each built-in method with its default population, but those that refuse the problem.

    An optimum at all ones flatters the methods that try that string, so it is moved first.
    """
    is_copy = mask and not is_masked(problem)
    problem = masked(problem) if is_copy else problem
    outcomes = []
    for done, method in enumerate(METHODS.values()):

        def report(share: float, doing: str, done: int = done) -> None:
            progress((done + share) / len(METHODS), doing)

        adopted = replace(method.adopt(settings, unit=""), population=None, strings=())
        with suppress(InputError):
            if adopted.noise == settings.noise:  # or it would have an easier problem
                outcome = run_and_score(problem, adopted, report)
                outcomes.append(replace(outcome, is_on_masked_copy=is_copy))
    return outcomes
