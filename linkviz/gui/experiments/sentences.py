"""What the Experiments workspace says of its results. No Qt."""

from collections.abc import Iterable, Sequence

from linkviz.analysis.experiments.plan import Row
from linkviz.analysis.experiments.summary import summarise
from linkviz.detectors.methods import METHODS
from linkviz.words import listing, shortened

INVITATION = "How large a population does a method need? Choose an experiment and press Start."
_MOST_FAILURES = 2  # series named in the sentence; the legend has them all


def subject_line(methods: Iterable[str], problems: Iterable[str]) -> str:
    """Who was measured on what.

    >>> subject_line(["ili", "linc", "ili"], ["C4_5", "C4_10"])
    'ILI and LINC on C4_5 and C4_10'
    """
    titles = [METHODS[method].title for method in dict.fromkeys(methods)]
    names = [shortened(name, 28) for name in dict.fromkeys(problems)]
    return f"{listing(titles)} on {listing(names, most=1)}"


def failures(rows: Sequence[Row]) -> str:
    """Empty if every trial found a population."""
    said = []
    for series in summarise(rows):
        if never := series.never_succeeded:
            said.append(f"{series.label} {never}.")
        if partly := series.partly_succeeded:
            said.append(f"{series.label}: {partly}.")
    if len(said) > _MOST_FAILURES:
        said[_MOST_FAILURES:] = ["The growth plot's legend has the other failures."]
    return " ".join(said)


def time_left(seconds: float) -> str:
    return f"about {f'{seconds / 60:.0f} min' if seconds > 90 else f'{seconds + 0.5:.0f} s'} left"
