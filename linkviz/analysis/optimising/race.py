"""Several entrants on one problem and one budget, over several seeds."""

from collections.abc import Iterator
from dataclasses import replace

from linkviz.analysis.optimising.blocks import Effect
from linkviz.analysis.optimising.course import Course
from linkviz.analysis.optimising.standings import Lane, Standings, Tally, entrants_of
from linkviz.methods.registry import method_of
from linkviz.methods.run import UnsettledError
from linkviz.methods.settings import Settings
from linkviz.optimisers.record import Search
from linkviz.optimisers.settings import FOUND, Entrant, Race
from linkviz.problem.model import Problem
from linkviz.runtime.progress import Progress, silent


def run_race(
    problem: Problem, race: Race, found: Settings | None, progress: Progress = silent
) -> Iterator[Standings]:
    """The standings after each seed."""
    entrants, done = entrants_of(race, problem), 0

    def report(share: float, doing: str) -> None:
        progress((done + share) / (len(entrants) * race.seeds), "Racing")

    course = Course(problem, race.terms, found, report)
    dearest = max(course.detection_cost(entrant, race.seed) for entrant in entrants)
    budget = race.terms.budget or course.budget + dearest
    lanes = [Lane(entrant, title_of(entrant, found)) for entrant in entrants]
    for seed in range(race.seed, race.seed + race.seeds):
        for number, lane in enumerate(lanes):
            if not lane.failure:
                lanes[number] = _after_run(lane, course, seed, budget)
            done += 1
        yield Standings(race, tuple(lanes), course.target, budget)


def title_of(entrant: Entrant, found: Settings | None) -> str:
    if entrant.model == FOUND and found:
        return f"{entrant.kind.title}, links from {method_of(found).title}"
    return entrant.title


def _after_run(lane: Lane, course: Course, seed: int, budget: int) -> Lane:
    try:
        search = course.run(lane.entrant, seed, watch=not lane.searches, budget=budget)
    except UnsettledError as error:  # the runs so far would flatter it
        return Lane(lane.entrant, lane.title, failure=f"With seed {seed}: {error}")
    if lane.searches:
        return replace(lane, searches=(*lane.searches, search))
    search, tallies = _with_steps_ranked(course.problem, search)
    return replace(lane, searches=(search,), tallies=tallies)


def _with_steps_ranked(problem: Problem, search: Search) -> tuple[Search, tuple[Tally, ...]]:
    moments, tallies, at_stake, broken, latest = [], [], 0, 0, None
    for place, moment in enumerate(search.moments):
        effects = [Effect(problem, crossing) for crossing in moment.crossings]
        effects.sort(key=lambda effect: -effect.interest)
        at_stake += sum(int(effect.at_stake.sum()) for effect in effects)
        broken += sum(int(effect.broken.sum()) for effect in effects)
        latest = place if effects and effects[0].interest else latest
        tallies.append(Tally(at_stake, broken, place if latest is None else latest))
        moments.append(moment._replace(crossings=[effect.crossing for effect in effects]))
    return replace(search, moments=tuple(moments)), tuple(tallies)
