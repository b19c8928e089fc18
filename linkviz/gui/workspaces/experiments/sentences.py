"""What the Experiments workspace says of its results. No Qt."""

from collections.abc import Iterable, Sequence

from linkviz.analysis.experiments.plan import Row
from linkviz.analysis.experiments.summary import Series, summarise
from linkviz.methods.registry import title_of
from linkviz.runtime.words import listing

_MOST_IN_FULL = 2  # failures; the legend has room for all


def question(is_hardness: bool) -> str:
    if is_hardness:
        return "How many evaluations does an optimiser need?"
    return "How large a population does a method need?"


def subject_line(methods: Iterable[str], problems: Iterable[str], is_hardness: bool = False) -> str:
    """Who was measured on what.

    >>> subject_line(["ili", "linc", "ili"], ["C4_5", "C4_10"])
    'ILI and LINC on C4_5 and C4_10'
    """
    titles = [name if is_hardness else title_of(name) for name in dict.fromkeys(methods)]
    names = list(dict.fromkeys(problems))
    return f"{listing(titles)} on {listing(names, most=1)}"


def failures(rows: Sequence[Row]) -> str:
    """Empty if every trial succeeded."""
    if rows[0].attempt:
        failed = sum(not row.succeeded for row in rows)
        return f"{failed:,} ended without reaching the optimum." * bool(failed)
    series = summarise(rows)
    never = [own for own in series if own.failed]
    partly = [own for own in series if own.partly_succeeded]
    if len(never) + len(partly) <= _MOST_IN_FULL:
        said = [f"{own.label} {own.never_succeeded}." for own in never]
        return " ".join(said + [f"{own.label}: {own.partly_succeeded}." for own in partly])
    said = [f"{_titles(never)} never succeeded on at least one problem."] if never else []
    if partly:
        said.append(f"The means of {_titles(partly)} leave out trials that failed.")
    return " ".join(said)


def _titles(series: Sequence[Series]) -> str:
    methods = dict.fromkeys(own.points[0].rows[0].method for own in series)
    return listing([title_of(method) for method in methods])


def time_left(seconds: float) -> str:
    return f"about {f'{seconds / 60:.0f} min' if seconds > 90 else f'{seconds + 0.5:.0f} s'} left"
