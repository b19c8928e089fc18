"""What to draw, and into which file. It loads no Qt, so that `--help` can name the views."""

from dataclasses import dataclass, field
from pathlib import Path

from linkviz.draw.view_state import ViewState
from linkviz.draw.views import DRAWN_WITHOUT_WINDOW, FILMS, NEED_THE_ANSWER, STILLS, VIEWS, applies
from linkviz.methods.contract import Method
from linkviz.methods.run import Run
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

SMALLEST, LARGEST = 100, 8000
NARROWEST, WIDEST = 30, 400  # millimetres
SMALLEST_TYPE, LARGEST_TYPE = 4, 36  # points
POINTS_A_MILLIMETRE = 72 / 25.4
_LEAST_EMS = 10  # the width of a page in sizes of its type; a legend's entry needs about this


@dataclass(frozen=True)
class Page:
    """A figure's size in print. Its height follows from what it shows."""

    width: float = 85  # millimetres: a column of most journals
    type_size: float = 8  # points

    def __post_init__(self) -> None:
        if not NARROWEST <= self.width <= WIDEST:
            raise InputError(f"The width must be from {NARROWEST} to {WIDEST} mm.")
        if not SMALLEST_TYPE <= self.type_size <= LARGEST_TYPE:
            raise InputError(f"The type size must be from {SMALLEST_TYPE} to {LARGEST_TYPE} pt.")
        if self.width * POINTS_A_MILLIMETRE < _LEAST_EMS * self.type_size:
            raise InputError(f"Type of {self.type_size:g} pt is too large for {self.width:g} mm.")


@dataclass(frozen=True)
class Look:
    dark: bool = False
    greyscale: bool = False
    legend: bool = True
    labels: bool = True  # of blocks


@dataclass(frozen=True)
class Request:
    path: Path
    view: str = "graph"  # one of VIEWS, or "chart"
    step: int | None = None  # steps done, or optima added; None for all
    size: tuple[int, int] | Page | None = None  # in pixels, or in print
    pages: bool = False  # one step a page
    look: Look = field(default_factory=Look)
    state: ViewState = field(default_factory=dict)  # where it differs from the view's defaults

    def __post_init__(self) -> None:
        if self.view not in (*DRAWN_WITHOUT_WINDOW, "chart"):
            views = listing(DRAWN_WITHOUT_WINDOW)
            raise InputError(f"There is no view “{self.view}”. There are {views}.")
        suffixes = VIEWS[self.view].suffixes if self.view in VIEWS else STILLS
        if self.suffix not in suffixes:
            raise InputError(
                f"This view can be written as {listing(suffixes)}, not “{self.suffix}”."
            )
        if self.state.get("answer") == "hidden" and self.view in NEED_THE_ANSWER:
            raise InputError(f"The {self.view} view is the answer, so it cannot hide it.")
        if self.pages and (self.view, self.suffix) != ("steps", ".pdf"):
            raise InputError("Pages are for the steps view as a PDF.")
        if isinstance(self.size, Page):
            if self.suffix not in STILLS:
                raise InputError(f"A width in millimetres is for {listing(STILLS)}.")
        elif self.size and not SMALLEST <= min(self.size) <= max(self.size) <= LARGEST:
            raise InputError(
                f"Each side must be from {SMALLEST} to the limit of {LARGEST:,} pixels."
            )

    def refusal(self, method: Method, run: Run | None = None) -> str:
        """Why no run of a method, or not this one, can be drawn so. Empty if it can."""
        if not applies(self.view, method, run):
            needs = VIEWS[self.view].needs
            return f"The {self.view} view needs {needs}, which {method.title} does not give."
        if self.suffix in FILMS and not applies(
            "search" if self.view == "heatmaps" else "steps", method
        ):
            other = "heatmaps" if applies("search", method) else "graph"
            return f"With {method.title}, this view has no steps. Film the {other} view."
        return ""

    def check(self, method: Method, run: Run | None = None) -> None:
        if refusal := self.refusal(method, run):
            raise InputError(refusal)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()
