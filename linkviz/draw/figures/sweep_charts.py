"""The charts of an experiment."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from linkviz.analysis.experiments.plan import Row
from linkviz.analysis.experiments.summary import (
    Point,
    Series,
    mask_note,
    only_subject,
    solved_rates,
    success_rates,
)
from linkviz.draw.primitives.chart import Chart, Curve

MEASURES = {"population": "Required population", "evaluations": "Evaluations"}


def growth_chart(
    all_series: Sequence[Series],
    measure: str,
    x_label: str,
    fit: str = "log",
    log_x: bool = False,
    log_y: bool = False,
) -> Chart:
    """The curves are each series' averages, then each one's failed problems, then fitted lines."""
    means, failures, fits = [], [], []
    is_hardness = any(series.is_hardness for series in all_series)
    subject = only_subject(all_series)
    for number, series in enumerate(all_series):
        x, y, error = np.array([point[:3] for point in series.measured]).reshape(-1, 3).T
        fitted = series.fit(fit) if fit else None
        label = f"{series.label}: {fitted}" if fitted else series.label
        if len(series.points) == len(x) == 1:
            label += "" if subject else f" on {series.points[0].rows[0].subject}"
            label += f": {y[0]:,.0f}"
            label += "" if is_hardness else f" ± {error[0]:,.0f}"
        label += f" ({series.partly_succeeded})" if series.partly_succeeded else ""
        label = label if series.measured else ""
        spread = None if is_hardness else error
        means.append(Curve(x, y, label, number, line=not fitted, points=True, error=spread))
        failed = np.array([point.x for point in series.failed], float)
        label = f"{series.label} {series.never_succeeded}" if series.failed else ""
        failures.append(
            Curve(failed, failed * 0, label, number, line=False, points=True, is_off_scale=True)
        )
        if fitted:
            along = np.geomspace(x[x > 0].min(), x.max(), 60)
            fits.append(Curve(along, fitted(along), series=number))
    chart = Chart(
        [*means, *failures, *fits],
        x_label.capitalize(),
        "Median evaluations" if is_hardness else MEASURES[measure],
        mask_note(series.points[0].rows[0] for series in all_series),
        log_x=log_x,
        log_y=log_y,
        off_scale_label="Half or more failed" if is_hardness else "Never succeeded",
    )
    return _side_by_side(chart, subject) if subject else chart


def _side_by_side(chart: Chart, subject: str) -> Chart:
    """On one problem nothing grows, so each series has a place of its own along the axis."""
    curves = [replace(c, x=np.full(len(c.x), float(c.series)), line=False) for c in chart.curves]
    return replace(
        chart, curves=curves, x_label=subject, log_x=False, has_x_scale=False, has_free_corner=False
    )


def point_of_growth_chart(all_series: Sequence[Series], curve: int, index: int) -> Point:
    picked = all_series[curve % len(all_series)]
    return (picked.measured if curve < len(all_series) else picked.failed)[index]


def success_chart(all_series: Sequence[Series], log_x: bool = False) -> Chart:
    """A curve for the smallest and the largest problem of each series."""
    curves: list[Curve] = []
    for series in all_series:
        for point in series.points[:: max(len(series.points) - 1, 1)]:
            size, rate, low, high = success_rates(point.rows)
            label = f"{point.rows[0].title} on {point.rows[0].subject}"
            is_lone = len(size) == 1  # a line through one point would show nothing
            curves.append(Curve(size, rate, label, len(curves), points=is_lone, band=(low, high)))
    return Chart(curves, "Population", "Share of exact runs", "With 95% confidence bands", log_x)


def solved_chart(all_series: Sequence[Series], x_label: str, log_x: bool = False) -> Chart:
    """How often each optimiser reached the optimum within its budget."""
    curves = []
    for number, series in enumerate(all_series):
        x, rate, low, high = solved_rates(series)
        curves.append(Curve(x, rate, series.label, number, points=True, band=(low, high)))
    title = "With 95% confidence bands"
    chart = Chart(curves, x_label.capitalize(), "Share of runs solved", title, log_x)
    return _side_by_side(chart, subject) if (subject := only_subject(all_series)) else chart


def bisection_chart(row: Row, log_y: bool = False) -> Chart:
    tries = np.arange(1.0, len(row.trail) + 1)
    sizes, passed = np.array([verdict[:2] for verdict in row.trail], float).reshape(-1, 2).T
    low = np.maximum.accumulate(np.where(passed, 0, sizes))
    high = np.minimum.accumulate(np.where(passed, sizes, np.inf))
    bounded, good = np.isfinite(high), passed > 0
    curves = [
        Curve(
            tries[bounded], high[bounded], series=0, line=False, band=(low[bounded], high[bounded])
        ),
        Curve(tries[good], sizes[good], "enough", 2, line=False, points=True),
        Curve(tries[~good], sizes[~good], "too few", 4, line=False, points=True),
    ]
    result = f"{row.population:,}" if row.population else "no population up to the cap succeeded"
    return Chart(
        curves,
        "Try",
        "Population",
        f"{row.title} on {row.subject}, trial {row.trial}: {result}",
        log_y=log_y,
    )
