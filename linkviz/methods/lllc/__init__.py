"""LLLC, after Parvin and Parvin: linkage from the local optima that hill climbers reach."""

from collections.abc import Iterator
from dataclasses import replace

from linkviz.methods.contract import Method
from linkviz.methods.diagnosis.causes import larger
from linkviz.methods.findings import Remedy
from linkviz.methods.options import CLIMBS, POPULATION, STRINGS, THRESHOLD, TOLERANCE, Option
from linkviz.methods.run import Run
from linkviz.methods.settings import Settings

EXIT_PROBABILITY = Option(
    "exit_probability",
    "Exit p",
    "The chance of ending the search after each climb.",
    default=0.0,
    placeholder="none",
    least=0,
    most=1,
)
DISTANCE = Option(
    "distance",
    "Distance",
    "What the dendrogram is built on.",
    str,
    "phi",
    choices={
        "phi": "1 − |φ|",
        "00": "1 − Similarity(0,0)",
        "11": "1 − Similarity(1,1)",
        "01": "Similarity(0,1), symmetrised",
        "consensus": "1 − consensus",
    },
    heading="Grouping",
)
LINKAGE = Option(
    "linkage",
    "Linkage",
    "How clusters are merged.",
    str,
    "complete",
    choices={"complete": "Complete", "average": "Average", "single": "Single", "hgpa": "HGPA"},
)
GROUPS = Option("groups", "Groups", "How many groups.", int, None, "auto", least=1, replaces="cut")
CUT = Option(
    "cut", "Cut", "The height of the cut.", float, None, "auto", least=0, most=1, replaces="groups"
)
OVERLAPS = Option("overlaps", "Groups may overlap", "Let groups share variables.", bool, True)

# A remedy tries so many times more climbs, within this much work (climbs × variables²).
_MOST_CLIMBS_TO_TRY, _MOST_CLIMBING = 16, 4e9


def is_cut_by_user(settings: Settings) -> bool:
    return GROUPS.of(settings) is not None or CUT.of(settings) is not None


def _remedies(method: Method, run: Run, cause: str) -> Iterator[Remedy]:
    most = _MOST_CLIMBS_TO_TRY * max(run.population or 0, CLIMBS // 4)
    most = min(most, int(_MOST_CLIMBING / run.variables**2))
    if cause in ("merged", "split"):
        default = Settings(method.name, run.population, run.seed)
        yield from larger(method, run, default, "Use the default grouping", most)
    elif cause != "no-structure":
        yield from larger(method, run, run.fixed_settings, most=most)


LLLC = Method(
    name="lllc",
    title="LLLC",
    options=(
        replace(POPULATION, label="Climbs", placeholder=str(CLIMBS), heading="Search"),
        STRINGS,
        EXIT_PROBABILITY,
        replace(TOLERANCE, label=""),
        DISTANCE,
        LINKAGE,
        GROUPS,
        CUT,
        OVERLAPS,
        THRESHOLD,
    ),
    detector=f"{__name__}.detector:detect",
    reuser=f"{__name__}.detector:regroup",
    cap=16_384,
    needs_fitness=False,
    views=("heatmaps", "dendrogram", "weights", "search"),
    causes={
        "constant-bit": "A bit had the same value in every optimum.",
        "rare-optimum": "Hardly any of the optima hold one block's best value.",
        "few-optima": "There are too few distinct optima to tell blocks apart.",
        "merged": "One group holds variables that are not linked.",
        "split": "No group holds both ends of a link.",
        "no-structure": "The optima show no block structure.",
    },
    explainer=f"{__name__}.explain:explain",
    remedies=_remedies,
)
