"""The table of views, which panels, exports and scenes all read. It loads no Qt."""

from dataclasses import dataclass, field

from linkviz.draw.view_state import ViewState, completed
from linkviz.methods.contract import Method
from linkviz.methods.run import Run

STILLS = (".svg", ".pdf", ".png")
FILMS = (".gif", ".mp4")
TEX = (".tex", ".tikz")
HANDOUTS = {"A web page that plays the scenes": ".html", "Slides": ".pdf"}


@dataclass(frozen=True)
class View:
    title: str
    suffixes: tuple[str, ...] = ()  # the files that it can become with no window
    needs: str = ""  # in words; such a view is only for the methods that declare it
    evidence: tuple[str, ...] = ()  # fields of a run, of which it must have one
    state: ViewState = field(default_factory=dict)  # the defaults of its choices

    def completed(self, changes: ViewState) -> ViewState:
        return completed(self.state, changes)


# The workspace keeps these two for its panels. A scene that names no order is by index.
_SORTED = {"order": "index"}
_ENLARGEABLE = {"enlarged": False}
_MAPS = {"show": "similarity", "outlines": "none", "colours": "Viridis", "range": "full"}
_ZOOM = {"zoom": None}
_MATRIX = _SORTED | _ENLARGEABLE | _ZOOM
_HEATMAPS = _MAPS | _MATRIX
_BESIDE_DENDROGRAM = _MAPS | _ENLARGEABLE | _ZOOM | {"show": "phi", "outlines": "found"}
_WITNESS = _SORTED | {"matrix_zoom": None}
_TREE = _WITNESS | _ZOOM | {"node": None, "nodes": None, "split": None}
_STRINGS = {"node": None, "first_row": 0, "first_column": 0}
_SEARCH: ViewState = {
    "optima": [],
    "marks": True,
    "climber": 1,
    "first_row": 0,
    "split": None,
    **_ZOOM,
}
_WHY = {"variable": None, "group": None, "bar": None, "tested": False, "scroll": None, "top": 0}
_ROWS = {"row": None, "scroll": None}
_HUNT = _MATRIX | _ROWS | {"seeds": 100, "hunt": None}
_COMPARE = _ZOOM | _ROWS | {"runs": [], "shown": "cost", "masked": True}
_BLOCKS = _ROWS | {"value_scroll": None, "split": None, "table_seed": 1}
_PLOT = _ZOOM | {"log_x": False}
_GROWTH = _PLOT | {"log_y": False, "measure": "population", "fit": "log"}

VIEWS = {
    "graph": View("Graph", STILLS + TEX + FILMS, state={"whole": False}),
    "structure": View("Structure", STILLS + TEX),
    "steps": View("Steps", STILLS + FILMS, "steps", state={"whole": False}),
    "tree": View("Tree", STILLS + TEX, "decision trees", state=_TREE),
    "witness": View("Witness", needs="witnesses", state=_WITNESS),
    "learning": View("Learning", STILLS, "a learned function"),
    "strings": View("Strings", needs="a table of strings", state=_STRINGS),
    "matrix": View("Matrix", STILLS + FILMS, state=_MATRIX),
    "heatmaps": View(
        "Heatmaps", STILLS + FILMS, "local optima or weights", ("optima", "weights"), _HEATMAPS
    ),
    "dendrogram": View("Dendrogram", STILLS, "a hierarchy", ("hierarchy",), _BESIDE_DENDROGRAM),
    "search": View("Search", needs="local optima", state=_SEARCH),
    "weights": View("Weights", needs="weights", evidence=("weights",)),
    "generations": View("Generations", needs="generations", evidence=("generations",), state=_ZOOM),
    "output": View("Output", needs="printed output", state={"scroll": None}),
    "why": View("Why?", state=_WHY),
    "hunt": View("Hunt", needs="a seed", state=_HUNT),
    "compare": View("Compare", state=_COMPARE),
    "race": View("Race"),
    "crossing": View("One step", state={"entrant": 1, "example": 1}),
    "learned-tree": View("Linkage tree", state=_ZOOM | {"entrant": 1}),
    "blocks": View("Blocks", state=_BLOCKS),
    "facts": View("Facts", state={"top": 0}),
    "generate": View("Generate", state={"family": {}}),
    "history": View("History"),
    "growth": View("Growth", state=_GROWTH),
    "success": View("Success rate", state=_PLOT),
    "bisection": View("One bisection", state=_ZOOM | {"log_y": False, "bisection": 1}),
    "title": View("Title"),
    "text": View("Text"),
}
NEED_THE_ANSWER = "structure", "why", "hunt", "compare"
DRAWN_WITHOUT_WINDOW = [name for name, view in VIEWS.items() if view.suffixes]


def applies(name: str, method: Method, run: Run | None = None) -> bool:
    """Whether a view can show a method's runs or, given one, that very run."""
    view = VIEWS[name]
    if view.needs and name not in method.views:
        return False
    return not (run and view.evidence) or any(getattr(run, e) for e in view.evidence)
