"""What to draw, and into which file. It loads no Qt, so that `--help` can name the views."""

from dataclasses import dataclass
from pathlib import Path

from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

STILLS = (".svg", ".pdf", ".png")
FILMS = (".gif", ".mp4")
TEX = (".tex", ".tikz")

# Each view, with the kinds of file that it can become.
VIEWS = {
    "graph": STILLS + TEX + FILMS,
    "structure": STILLS + TEX,
    "steps": STILLS + FILMS,
    "tree": STILLS + TEX,
    "matrix": STILLS + FILMS,
    "heatmaps": STILLS + FILMS,
    "dendrogram": STILLS,
}
LLLC_VIEWS = ("heatmaps", "dendrogram")
SMALLEST, LARGEST = 100, 8000


@dataclass(frozen=True)
class Request:
    path: Path
    view: str = "graph"  # one of VIEWS, or "chart"
    step: int | None = None  # steps done, or optima added; None for all
    size: tuple[int, int] | None = None
    pages: bool = False  # one step a page
    dark: bool = False

    def __post_init__(self) -> None:
        if self.view not in (*VIEWS, "chart"):
            raise InputError(f"There is no view “{self.view}”. There are {listing(list(VIEWS))}.")
        suffixes = VIEWS.get(self.view, STILLS)
        if self.suffix not in suffixes:
            raise InputError(
                f"This view can be written as {listing(suffixes)}, not “{self.suffix}”."
            )
        if self.pages and (self.view, self.suffix) != ("steps", ".pdf"):
            raise InputError("Pages are for the steps view as a PDF.")
        if self.size and not SMALLEST <= min(self.size) <= max(self.size) <= LARGEST:
            raise InputError(
                f"Each side must be from {SMALLEST} to the limit of {LARGEST:,} pixels."
            )

    def check_method(self, method: str) -> None:
        """Refuse a view that no run of this method can give."""
        if self.view in LLLC_VIEWS and method != "lllc":
            raise InputError(f"The {self.view} view needs the method lllc.")
        shows_steps = self.view == "steps" or self.suffix in FILMS
        if method == "lllc" and shows_steps and self.view != "heatmaps":
            raise InputError("LLLC has no steps to show. Its film is that of the heatmaps view.")
        if self.view == "tree" and method not in ("ili", "ili-original"):
            raise InputError("Only ILI grows trees.")

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()
