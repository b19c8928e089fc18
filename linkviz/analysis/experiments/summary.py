"""Rows summed up for plotting: averages with their spread, fitted curves, and success rates."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from linkviz.analysis.experiments.plan import Row
from linkviz.runtime.arrays import Floats
from linkviz.runtime.words import listing


class Point(NamedTuple):
    x: float
    average: float  # the mean of bisections or the median of runs; NaN where there is none
    deviation: float
    rows: list[Row]

    @property
    def successes(self) -> int:
        return sum(row.succeeded for row in self.rows)


class Fit(NamedTuple):
    kind: str  # "log": a + b·ln x; "power": a·x^b
    a: float
    b: float
    r_squared: float

    def __call__(self, x: Floats) -> Floats:
        return self.a + self.b * np.log(x) if self.kind == "log" else self.a * x**self.b

    def __str__(self) -> str:
        if self.kind == "log":
            curve = f"{self.b:,.0f}·ln x {'+' if self.a >= 0 else '−'} {abs(self.a):,.0f}"
        else:
            curve = f"{self.a:,.4g}·x^{self.b:.2f}"
        return f"{curve}, R² = {self.r_squared:.3f}"


@dataclass(frozen=True)
class Series:
    label: str
    points: list[Point]

    @property
    def is_hardness(self) -> bool:
        return bool(self.points[0].rows[0].attempt)

    @property
    def measured(self) -> list[Point]:
        return [point for point in self.points if not np.isnan(point.average)]

    @property
    def failed(self) -> list[Point]:
        return [point for point in self.points if np.isnan(point.average)]

    @property
    def never_succeeded(self) -> str:
        """A phrase on the problems that have no average, if there are any."""
        if not self.failed:
            return ""
        names = listing([point.rows[0].subject for point in self.failed], most=1)
        is_everywhere = len(self.failed) == len(self.points) > 1
        where = "on any problem" if is_everywhere else f"on {names}"
        if self.is_hardness:
            where = "on every problem" if is_everywhere else where
            return f"failed in at least half of its runs {where}"
        tried = {
            max((attempt.population for attempt in row.trail), default=0)
            for point in self.failed
            for row in point.rows
        }
        limit = f"{min(tried):,}" if len(tried) == 1 and min(tried) else "the cap"
        return f"never succeeded {where}, with populations up to {limit}"

    @property
    def partly_succeeded(self) -> str:
        """A phrase on the failed trials behind its averages, if there are any."""
        found = sum(point.successes for point in self.measured)
        trials = sum(len(point.rows) for point in self.measured)
        if found == trials:
            return ""
        if self.is_hardness:
            return f"{trials - found:,} of {trials:,} runs failed, and count as the slowest"
        return f"means cover only the {found:,} of {trials:,} trials that succeeded"

    def fit(self, kind: str) -> Fit | None:
        """Least squares through the averages. R² is taken on the plain scale for both kinds."""
        x, y = np.array([point[:2] for point in self.measured if point.x > 0]).reshape(-1, 2).T
        if len(set(x)) < 3 or not np.ptp(y):
            return None
        b, a = np.polyfit(np.log(x), y if kind == "log" else np.log(y), 1)
        fit = Fit(kind, float(a if kind == "log" else np.exp(a)), float(b), 0)
        return fit._replace(r_squared=float(1 - np.mean((y - fit(x)) ** 2) / y.var()))


def only_subject(all_series: Iterable[Series]) -> str:
    """Empty if they were measured on more than one problem."""
    subjects = {p.rows[0].problem: p.rows[0].subject for own in all_series for p in own.points}
    return subjects.popitem()[1] if len(subjects) == 1 else ""


def mask_note(rows: Iterable[Row]) -> str:
    return "Masked: the optimum is moved from all ones" * any(row.is_masked for row in rows)


def summarise(rows: Iterable[Row], measure: str = "population") -> list[Series]:
    grouped: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(rows, key=lambda row: (row.series, row.method, row.x, row.trial)):
        grouped[row.series, row.method][row.problem].append(row)
    has_several = len({name for by_problem in grouped.values() for name in by_problem}) > 1
    return [
        Series(
            ", ".join(
                filter(None, [series * has_several, next(iter(by_problem.values()))[0].title])
            ),
            [_point(repeats, measure) for repeats in by_problem.values()],
        )
        for (series, _), by_problem in grouped.items()
    ]


def _point(rows: list[Row], measure: str) -> Point:
    if rows[0].attempt:  # a failed run counts as endless, so that it never flatters the median
        median = float(
            np.median([row.evaluations or 0 if row.succeeded else np.inf for row in rows])
        )
        return Point(rows[0].x, median if np.isfinite(median) else np.nan, 0.0, rows)
    values = [getattr(row, measure) for row in rows if row.succeeded]
    deviation = float(np.std(values, ddof=1)) if len(values) > 1 else 0.0
    return Point(rows[0].x, float(np.mean(values)) if values else np.nan, deviation, rows)


def success_rates(rows: Iterable[Row], bins: int = 24) -> tuple[Floats, Floats, Floats, Floats]:
    """Population, success rate and its 95% Wilson band, pooled from all the bisections' runs."""
    size, exact, runs = (
        np.array([(v.population, v.exact, v.runs) for row in rows for v in row.trail], float)
        .reshape(-1, 3)
        .T
    )
    which = np.unique(np.ceil(size / size.max(initial=1) * bins), return_inverse=True)[1]
    tried = np.bincount(which, runs)
    return np.bincount(which, size * runs) / tried, *_with_band(np.bincount(which, exact), tried)


def solved_rates(series: Series) -> tuple[Floats, Floats, Floats, Floats]:
    """x, the share of an optimiser's runs that were solved, and its 95% Wilson band."""
    x, solved, runs = np.array([(p.x, p.successes, len(p.rows)) for p in series.points], float).T
    return x, *_with_band(solved, runs)


def _with_band(successes: NDArray[Any], tried: NDArray[Any]) -> tuple[Floats, Floats, Floats]:
    rate, z = successes / tried, 1.96
    centre = rate + z**2 / (2 * tried)
    reach = z * np.sqrt(rate * (1 - rate) / tried + z**2 / (4 * tried**2))
    scale = 1 + z**2 / tried
    return rate, (centre - reach) / scale, (centre + reach) / scale
