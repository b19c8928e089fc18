"""The evaluations that an optimiser needs to reach the optimum."""

from linkviz.analysis.experiments.plan import Attempt, Row, Subject
from linkviz.analysis.optimising.course import Course
from linkviz.optimisers.settings import Entrant, Terms
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import shortened


def attempt(subject: Subject, entrant: Entrant, trial: int, seed: int, terms: Terms) -> Row:
    """One trial, which is one run."""
    course = Course(subject.problem, terms)
    if course.target is None:
        raise InputError(
            f"The optimum of {shortened(subject.name)} cannot be worked out, so give a target."
        )
    search = course.run(entrant, int(subject.stream(entrant.name, trial, seed).integers(1, 2**31)))
    return Row(
        problem=subject.name,
        variables=subject.problem.variables,
        method=entrant.name,
        trial=trial,
        population=None,
        evaluations=search.evaluations,
        series=subject.series,
        x=subject.place,
        attempt=Attempt(bool(search.solved), search.best),
    )
