"""Several entrants on one problem and one budget, over several seeds."""

from collections.abc import Callable
from dataclasses import replace
from time import monotonic

from linkviz.analysis.optimising.blocks import Effect
from linkviz.analysis.optimising.course import Course
from linkviz.analysis.optimising.standings import Lane, Standings, Tally, entrants_of, seeds_of
from linkviz.methods.registry import method_of
from linkviz.methods.run import UnsettledError
from linkviz.methods.settings import Settings
from linkviz.optimisers.record import Search
from linkviz.optimisers.settings import FOUND, Entrant, Race
from linkviz.problem.model import Problem
from linkviz.runtime.progress import Progress, silent

_BETWEEN_SHOWINGS = 0.7  # seconds, and longer where the standings are slow to make
_SHARE_OF_TIME = 0.15
_WORTH_A_WARNING = 120  # seconds


class Racing:
    """`show` gets the standings now and then while the race is on."""

    def __init__(
        self,
        problem: Problem,
        race: Race,
        found: Settings | None,
        progress: Progress = silent,
        show: Callable[[Standings], None] | None = None,
    ) -> None:
        self._race, self._progress, self._show = race, progress, show
        # What a detector happens to try would say nothing of what its links are worth.
        self._course = Course(problem, race.terms, found, self._report, credits_detection=False)
        self._lanes = [Lane(one, title_of(one, found)) for one in entrants_of(race, problem)]
        self._runs = len(self._lanes) * seeds_of(race, problem)
        self._done, self._budget = 0, self._course.budget
        self._started = monotonic()
        self._next_showing = self._started + _BETWEEN_SHOWINGS

    def run(self) -> Standings:
        race, course, lanes = self._race, self._course, self._lanes
        dearest = max(course.detection_cost(lane.entrant, race.seed) for lane in lanes)
        self._budget = race.terms.budget or course.budget + dearest
        self._started = monotonic()
        for run in range(self._runs):
            self._done, (later, number) = run, divmod(run, len(lanes))
            if not lanes[number].failure:
                lanes[number] = self._after_run(lanes[number], race.seed + later)
        return self._standings(lanes, is_over=True)

    def _after_run(self, lane: Lane, seed: int) -> Lane:
        try:
            search = self._course.run(lane.entrant, seed, not lane.searches, self._budget)
        except UnsettledError as error:  # the runs so far would flatter it
            return Lane(lane.entrant, lane.title, failure=f"With seed {seed}: {error}")
        return self._with_search(lane, search)

    def _with_search(self, lane: Lane, search: Search) -> Lane:
        if lane.searches:
            return replace(lane, searches=(*lane.searches, search))
        search, tallies = _with_steps_ranked(self._course.problem, search)
        return replace(lane, searches=(search,), tallies=tallies)

    def _standings(self, lanes: list[Lane], is_over: bool) -> Standings:
        """One run may have proved the optimum, which the others are then held against."""
        judged = tuple(
            replace(lane, searches=tuple(map(self._course.judged, lane.searches))) for lane in lanes
        )
        return Standings(self._race, judged, self._course.target, self._budget, is_over)

    def _report(self, share: float, doing: str) -> None:
        now, so_far = monotonic(), self._course.search_so_far
        if not so_far:
            self._progress(0, f"Finding the links: {doing.lower()}")
            return
        if self._show and now > self._next_showing:
            lanes, number = self._lanes.copy(), self._done % len(self._lanes)
            if not lanes[number].searches and (search := so_far()).moments:
                lanes[number] = replace(self._with_search(lanes[number], search), is_running=True)
            self._show(self._standings(lanes, is_over=False))
            self._next_showing = now + max(_BETWEEN_SHOWINGS, (monotonic() - now) / _SHARE_OF_TIME)
        done, doing = (self._done + share) / self._runs, f"Run {self._done + 1} of {self._runs}"
        if done and (left := (now - self._started) * (1 - done) / done) > _WORTH_A_WARNING:
            time = f"{left / 60:,.0f} minutes" if left < 7200 else f"{left / 3600:,.0f} hours"
            doing += (
                f", and up to {time} to go at this pace. A lower Budget or fewer Seeds is quicker"
            )
        self._progress(done, doing)


def title_of(entrant: Entrant, found: Settings | None) -> str:
    if entrant.model == FOUND and found:
        return f"{entrant.kind.title}, links from {method_of(found).title}"
    return entrant.title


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
