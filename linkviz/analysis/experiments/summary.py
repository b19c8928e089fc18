"""Rows summed up for plotting: means with their spread, fitted curves, and success rates."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from linkviz.analysis.experiments.plan import Row
from linkviz.methods.registry import title_of
from linkviz.runtime.arrays import Floats
from linkviz.runtime.words import listing, shortened


class Point(NamedTuple):
    x: float
    mean: float  # NaN where no trial found a population
    deviation: float
    rows: list[Row]

    @property
    def successes(self) -> int:
        """The trials that found a population. The mean is over these alone."""
        return sum(row.population is not None for row in self.rows)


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
    def measured(self) -> list[Point]:
        return [point for point in self.points if point.successes]

    @property
    def failed(self) -> list[Point]:
        return [point for point in self.points if not point.successes]

    @property
    def never_succeeded(self) -> str:
        """A phrase on the problems where no trial found a population, if there are any."""
        if not self.failed:
            return ""
        names = listing([shortened(point.rows[0].problem, 28) for point in self.failed], most=1)
        where = "on any problem" if len(self.failed) == len(self.points) > 1 else f"on {names}"
        tried = {
            max((attempt.population for attempt in row.trail), default=0)
            for point in self.failed
            for row in point.rows
        }
        limit = f"{min(tried):,}" if len(tried) == 1 and min(tried) else "the cap"
        return f"never succeeded {where}, with populations up to {limit}"

    @property
    def partly_succeeded(self) -> str:
        """A phrase on the means that leave out failed trials, if there are any."""
        found = sum(point.successes for point in self.measured)
        trials = sum(len(point.rows) for point in self.measured)
        if found == trials:
            return ""
        return f"means cover only the {found:,} of {trials:,} trials that succeeded"

    def fit(self, kind: str) -> Fit | None:
        """Least squares through the means. R² is taken on the plain scale for both kinds."""
        x, y = np.array([point[:2] for point in self.measured if point.x > 0]).reshape(-1, 2).T
        if len(set(x)) < 3 or not np.ptp(y):
            return None
        b, a = np.polyfit(np.log(x), y if kind == "log" else np.log(y), 1)
        fit = Fit(kind, float(a if kind == "log" else np.exp(a)), float(b), 0)
        return fit._replace(r_squared=float(1 - np.mean((y - fit(x)) ** 2) / y.var()))


def mask_note(rows: Iterable[Row]) -> str:
    return "Masked: the optimum is moved from all ones" * any(row.is_masked for row in rows)


def summarise(rows: Iterable[Row], measure: str = "population") -> list[Series]:
    grouped: dict[tuple[str, str], dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(rows, key=lambda row: (row.series, row.method, row.x, row.trial)):
        grouped[row.series, row.method][row.problem].append(row)
    return [
        Series(
            ", ".join(filter(None, [series, title_of(method)])),
            [_point(repeats, measure) for repeats in by_problem.values()],
        )
        for (series, method), by_problem in grouped.items()
    ]


def _point(rows: list[Row], measure: str) -> Point:
    values = [getattr(row, measure) for row in rows if row.population is not None]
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
    rate, z = np.bincount(which, exact) / tried, 1.96
    centre = rate + z**2 / (2 * tried)
    reach = z * np.sqrt(rate * (1 - rate) / tried + z**2 / (4 * tried**2))
    scale = 1 + z**2 / tried
    return (
        np.bincount(which, size * runs) / tried,
        rate,
        (centre - reach) / scale,
        (centre + reach) / scale,
    )
