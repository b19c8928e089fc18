"""Ready-made experiments. They are plans, and their results are always computed."""

from collections.abc import Iterable
from dataclasses import dataclass

from linkviz.analysis.experiments.plan import Plan, Protocol, Subject
from linkviz.optimisers.settings import Terms
from linkviz.problem.generators import generate_named
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

QUICK_TRIALS = 5  # enough for a mean and a rough spread
QUICK_PROTOCOL = Protocol(interval=16)
USUAL_OPTIMISERS = "gomea:tree", "gomea:true", "ga:none", "ga:true", "learn"  # in the window


@dataclass(frozen=True)
class Preset:
    title: str
    series: dict[str, str]  # a label, and a PROBLEM with {} for the swept value
    values: tuple[int, ...]
    quick_values: tuple[int, ...]
    methods: tuple[str, ...] = ("ili",)
    measure: str = "population"
    x_label: str = "variables"
    terms: Terms | None = None  # of a sweep of hardness

    def plan(self, quick: bool, seed: int = 1) -> Plan:
        subjects = tuple(self._subjects(self.quick_values if quick else self.values))
        trials, protocol = (QUICK_TRIALS, QUICK_PROTOCOL) if quick else (Plan.trials, Protocol())
        return Plan(subjects, self.methods, trials, seed, protocol, self.x_label, terms=self.terms)

    def _subjects(self, values: tuple[int, ...]) -> Iterable[Subject]:
        for label, pattern in self.series.items():
            for value in values:
                # A pattern may divide the value, so that copies add up to the same size.
                name = pattern.format(value, half=value // 2, third=value // 3)
                x = None if self.x_label == "variables" else value
                yield Subject(name, generate_named(name), label, x)


_FIVES = tuple(range(5, 55, 5))
PRESETS = {
    "figure-7a": Preset(
        "Figure 7(a): circles of trap4", {"Circle of trap4": "C4_{}"}, _FIVES, (5, 10, 20, 35, 50)
    ),
    "figure-7b": Preset(
        "Figure 7(b): circles of trap5", {"Circle of trap5": "C5_{}"}, _FIVES, (5, 10, 15, 25)
    ),
    "figure-9": Preset(
        "Figure 9: one, two and three circles",
        {"1 circle": "C4_{}", "2 circles": "C4_{half}^2", "3 circles": "C4_{third}^3"},
        (12, 18, 24, 30, 36, 42, 48),
        (12, 24, 48),
    ),
    "order": Preset(
        "Growth with the order of the blocks",
        {"Separate traps": "separate(trap{}, blocks=8)"},
        (2, 3, 4, 5, 6, 7),
        (2, 3, 4, 5, 6),
        x_label="order",
    ),
    "sub-functions": Preset(
        "Trap against nith and valley",
        {name: f"circle({name}4, blocks={{}}, overlap=2)" for name in ("trap", "nith", "valley")},
        (5, 10, 15, 20, 30, 40),
        (5, 10, 20),
    ),
    "methods": Preset(
        "ILI against LINC and probing",
        {"Circle of trap4": "C4_{}"},
        (5, 10, 20, 30, 40, 50),
        (5, 10, 20),
        methods=("ili", "linc", "probe"),
        measure="evaluations",
    ),
    "hardness": Preset(
        "How hard traps are to solve",
        {"": "separate(trap5, blocks={}, shuffle=true)"},
        (4, 6, 10, 14, 20, 30, 40),
        (4, 6, 10, 20),
        methods=("gomea:tree", "ga:none", "ga:true", "learn"),
        measure="evaluations",
        terms=Terms(),
    ),
}


def preset_named(name: str) -> Preset:
    if name not in PRESETS:
        raise InputError(f"There is no preset “{name}”. There are {listing(list(PRESETS))}.")
    return PRESETS[name]
