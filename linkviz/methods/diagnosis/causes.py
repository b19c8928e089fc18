"""The causes and remedies of every method that compares df on a sample of strings."""

from collections.abc import Iterator
from dataclasses import replace

from linkviz.methods.contract import Method
from linkviz.methods.findings import Remedy
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings
from linkviz.runtime import limits

SAMPLING_CAUSES = {
    "low-variety": "The given strings are much more alike than random ones.",
    "noise": "Noise moved df, so that equal values looked different or a real change was lost.",
    "tolerance": "The tolerance took df values that really differ for the same.",
}
_MOST_WORK = 2e12  # population × variables², for one trial of a remedy
_TOLERANCES = 4, 2, 1  # to try, in standard deviations of the noise


def sampling_remedies(method: Method, run: Run, cause: str) -> Iterator[Remedy]:
    asked = run.fixed_settings
    if cause not in ("noise", "tolerance"):
        yield from larger(method, run, asked)
        return
    for deviations in _TOLERANCES if asked.noise else ():
        tolerance = float(f"{deviations * asked.noise:.2g}")
        label = f"Set the tolerance to {tolerance:g}"
        yield from larger(method, run, replace(asked, tolerance=tolerance), label)
    if not asked.noise:
        automatic = replace(asked, tolerance=None)
        yield from larger(method, run, automatic, "Use the automatic tolerance")


def larger(
    method: Method, run: Run, settings: Settings, label: str = "", most: int = limits.POPULATION
) -> Iterator[Remedy]:
    """The change that `label` names, if any, and then that with ever larger populations."""
    size, are_given = run.population or 0, bool(run.settings.strings)
    if not are_given:  # given strings make way for as many random ones first
        yield from [Remedy(label, settings)] if label else []
        size *= 2
    unit = "random strings" if are_given and method.unit == "strings" else method.unit
    most = min(most, method.cap, limits.POPULATION_BITS // run.variables)
    while 0 < size <= min(most, _MOST_WORK / run.variables**2):
        amount = f"{size:,} {unit}" if unit.endswith("s") else f"a {unit} of {size:,}"
        text = f"{label}, with {amount}" if label else f"Use {amount}"
        yield Remedy(text, replace(settings, population=size))
        size *= 2
