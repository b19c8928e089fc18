"""What a run's wrong links share. A pattern is stated only where chance would not give it."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from math import comb, sqrt
from operator import or_
from pkgutil import resolve_name

import numpy as np

from linkviz.methods.diagnosis.chance import Tally, contrast, marked, stands_out
from linkviz.methods.diagnosis.errors import Errors, links_by_variable
from linkviz.methods.findings import Bar, Finding, Pattern
from linkviz.methods.registry import method_of
from linkviz.methods.run import Run
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import link_tuples
from linkviz.runtime.progress import Progress, silent
from linkviz.runtime.words import count, listing, percent

_FEWEST_ERRORS = 4  # fewer are quicker to read one by one
_FEWEST_TO_BE_EVEN = 30  # fewer look even wherever they come from
_NEARLY_ALL = 0.9  # of the pairs; past it no place can have clearly more errors than the rest
_DEVIATIONS = 3  # from what chance gives, before a statistic counts
_HINT = 2.5  # deviations: too few to claim a trend, and too many to deny one
_PARTNER_BARS = 5
_FEW_VARIABLES = 6  # as many as a sentence can name
_FEW_OF_ALL = 0.2  # a larger share of the variables is not a few
_FARTHEST = 4  # links apart; pairs beyond share one bar
_MOST_LINKS_TO_WALK = 200_000  # distances among more take seconds


def find_patterns(
    problem: Problem, run: Run, findings: Sequence[Finding], progress: Progress = silent
) -> tuple[Pattern, ...]:
    """Those of the most frequent kind of error come first."""
    finder, patterns = method_of(run.settings).pattern_finder, []
    for kind, links in Counter(finding.kind for finding in findings).most_common():
        if links < _FEWEST_ERRORS:
            continue
        errors = Errors(problem, run, findings, kind)
        tests = _few_variables, _many_partners, _near_in_the_structure
        found = [pattern for test in tests if (pattern := test(problem, errors))]
        is_placed = bool(found)
        if finder and not problem.box:  # a method's own patterns need the truth
            found += resolve_name(finder)(problem, run, errors, progress)
        is_placed |= any(pattern.bars[0].variables for pattern in found)
        even = None if is_placed else _by_number(errors) or _evenly(errors)
        patterns += [even, *found] if even else found
    return tuple(patterns)


def _many_partners(problem: Problem, errors: Errors) -> Pattern | None:
    variables = np.flatnonzero(errors.candidates)
    degrees = errors.partners[variables]
    rates = errors.wrong[variables] / errors.candidates[variables]
    if not np.ptp(degrees) or not np.ptp(rates):
        return None
    # One bad step brings many errors at once, so the variables must agree, and not just the links.
    if np.corrcoef(degrees, rates)[0, 1] * sqrt(len(variables) - 1) < _DEVIATIONS:
        return None
    levels = np.unique(degrees)
    if len(levels) > _PARTNER_BARS:
        starts = np.sort(degrees)[np.arange(_PARTNER_BARS) * len(degrees) // _PARTNER_BARS]
        levels = np.unique(starts if np.ptp(starts) else levels[:2])
    level_of, partners = np.digitize(degrees, levels) - 1, f"{errors.structure_word} partners"
    bars, spans = [], []
    for level in range(len(levels)):
        members = degrees[level_of == level]
        ends = [str(end) for end in sorted({members.min(), members.max()})]
        spans.append(" to ".join(ends))
        title = f"{spans[-1]} {partners}"
        bars.append(errors.bar(variables[level_of == level], "–".join(ends), title))
    most, fewest = Tally.of(bars[-1:]), Tally.of(bars[:1])
    if not stands_out(most, fewest) or most.rate <= errors.tally.rate:
        return None
    return Pattern(
        "many-partners",
        errors.kind,
        f"{errors.subject} gather on variables with many {partners}.",
        f"With {spans[-1]} partners, {most.percent} of their {errors.candidate_word} are "
        f"{errors.word}, against {fewest.percent} with {spans[0]}.",
        partners,
        marked(bars, [len(bars) - 1]),
        errors.tally.rate,
    )


def _few_variables(problem: Problem, errors: Errors) -> Pattern | None:
    """The fewest variables that most of the errors touch, and any others as bad."""
    left = errors.links
    few: list[int] = []
    while len(left) and len(few) < min(_FEW_VARIABLES, _FEW_OF_ALL * problem.variables):
        counts = links_by_variable(left, problem.variables)
        worst = int(counts.argmax())
        if 2 * len(left) < len(errors.links) and 2 * counts[worst] < errors.wrong[few[0]]:
            break
        few.append(worst)
        left = left[(left != worst).all(axis=1)]
    few.sort()
    pairs = int(errors.candidates[few].sum()) - errors.candidates_among(few)
    touched = Tally(len(errors.links) - len(left), pairs)
    others = Tally(len(left), errors.tally.total - pairs)
    choices = comb(problem.variables, len(few))
    if touched.wrong <= others.wrong or not stands_out(touched, others, choices):
        return None
    share = f"{touched.wrong:,} of the" if others.wrong else "All"
    names = [problem.name(variable) for variable in few]
    bars = [errors.bar(np.array([v]), name, name) for v, name in zip(few, names, strict=True)]
    rest = np.setdiff1d(np.arange(problem.variables), few)
    rest_bar = Bar("rest", *others, left, "The other variables", variables=tuple(rest.tolist()))
    return Pattern(
        "few-variables",
        errors.kind,
        f"{errors.subject} gather on {listing(names)}.",
        f"{share} {len(errors.links):,} end there, where chance would put "
        f"{percent(pairs / errors.tally.total)} of them.",
        "variable",
        marked([*bars, rest_bar], range(len(few))),
        errors.tally.rate,
    )


def _near_in_the_structure(problem: Problem, errors: Errors) -> Pattern | None:
    if errors.kind == "missed" or len(errors.structure) > _MOST_LINKS_TO_WALK:
        return None
    bars = _bars_by_distance(problem, errors)
    sides = {
        place: (Tally.of([bar]), Tally.of(bars[:place] + bars[place + 1 :]))
        for place, bar in enumerate(bars)
        if bar.label in ("2", "3")
    }
    clear = [place for place in sides if stands_out(*sides[place], len(sides))]
    if not clear:
        return None
    place = max(clear, key=lambda place: contrast(*sides[place]))
    near, others = sides[place]
    name, pairs = {
        "2": ("two-apart", "two links apart, which share a partner"),
        "3": ("three-apart", "three links apart, with a block between theirs"),
    }[bars[place].label]
    return Pattern(
        name,
        errors.kind,
        f"{errors.subject} favour variables {pairs}.",
        f"Of such pairs {near.percent} are {errors.word} ({count(near.wrong, 'link')}), against "
        f"{others.percent} of the other unlinked pairs.",
        f"{errors.structure_word} links apart",
        marked(bars, [place]),
        errors.tally.rate,
    )


def _bars_by_distance(problem: Problem, errors: Errors) -> list[Bar]:
    around = [[variable] for variable in range(problem.variables)]
    for one, other in link_tuples(errors.structure):
        around[one].append(other)
        around[other].append(one)
    reach = [sum(1 << v for v in members) for members in around]  # sets of variables, as bits
    bars, left, counted = [], errors.links, 0
    for distance in range(2, _FARTHEST + 1):
        reach = [reduce(or_, (reach[v] for v in members)) for members in around]
        within = (sum(members.bit_count() for members in reach) - sum(map(len, around))) // 2
        is_near = np.array([reach[i] >> j & 1 for i, j in link_tuples(left)], bool)
        near, title = left[is_near], f"Pairs {distance} links apart"
        bars.append(Bar(str(distance), len(near), within - counted, near, title))
        left, counted = left[~is_near], within
    bars.append(Bar("more", len(left), errors.tally.total - counted, left, "Pairs far apart"))
    return [bar for bar in bars if bar.total]


def _trend(errors: Errors) -> float:
    """How many standard deviations the rate of errors rises with the variable's number."""
    variables = np.flatnonzero(errors.candidates)
    rates = errors.wrong[variables] / errors.candidates[variables]
    if not np.ptp(rates):
        return 0.0
    return float(np.corrcoef(variables, rates)[0, 1] * sqrt(len(variables) - 1))


def _by_number(errors: Errors) -> Pattern | None:
    bars, trend = errors.bars_by_number(), _trend(errors)
    if abs(trend) < _DEVIATIONS:
        return None
    places = range(len(bars))
    parts = [(places[at:], places[:at])[:: 1 if trend > 0 else -1] for at in places[1:]]
    sides = [tuple(Tally.of([bars[at] for at in side]) for side in part) for part in parts]
    clear = [
        at for at, (worse, better) in enumerate(sides) if stands_out(worse, better, len(sides))
    ]
    if not clear:
        return None
    best = max(clear, key=lambda at: contrast(*sides[at]))
    (worse, better), place = sides[best], parts[best][0]
    span = errors.range_name(bars[place[0]].variables[0], bars[place[-1]].variables[-1])
    return Pattern(
        "by-number",
        errors.kind,
        f"{errors.subject} gather on {'high' if trend > 0 else 'low'}-numbered variables.",
        f"At {span}, {worse.percent} of the {errors.candidate_word} are {errors.word}, against "
        f"{better.percent} at the others.",
        "variable number",
        marked(bars, place),
        errors.tally.rate,
    )


def _evenly(errors: Errors) -> Pattern | None:
    rate, can_err = errors.tally.rate, errors.candidates > 0
    variables = int(can_err.sum())
    if len(errors.links) < _FEWEST_TO_BE_EVEN:
        return None
    bars, total = errors.bars_by_number(), errors.tally.total
    if rate >= _NEARLY_ALL:
        name, claim = "everywhere", f"{errors.subject} are {'nearly ' * (rate < 1)}everywhere."
        evidence = (
            f"Of the {total:,} {errors.candidate_word}, {len(errors.links):,} are {errors.word}."
        )
    else:
        expected = rate * errors.candidates[can_err]
        chi_square = ((errors.wrong[can_err] - expected) ** 2 / (expected * (1 - rate))).sum()
        # A slope over many variables hardly shows in that sum. In doubt, nothing is claimed.
        if (
            chi_square > variables + _DEVIATIONS * sqrt(2 * variables)
            or abs(_trend(errors)) > _HINT
        ):
            return None
        name, claim = "even", f"{errors.subject} are spread evenly over the variables."
        evidence = (
            f"They are {percent(rate)} of the {total:,} {errors.candidate_word}, and the "
            "variables differ no more than by chance."
        )
    return Pattern(name, errors.kind, claim, evidence, "variable number", bars, rate)
