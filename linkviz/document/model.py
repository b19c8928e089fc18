"""A document: everything that the window shows and saves, as one immutable value."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from linkviz.methods.registry import METHODS
from linkviz.methods.settings import Settings
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link

Point = tuple[float, float]


@dataclass(frozen=True)
class Document:
    problem: Problem = field(default_factory=Problem)
    positions: tuple[Point, ...] = ()  # one a variable; empty until it has been laid out
    pinned: frozenset[int] = frozenset()  # variables that a layout leaves alone
    run: Settings = field(default_factory=Settings)  # of the Detect workspace
    optima: Settings = field(default_factory=lambda: Settings("lllc"))  # of Local optima
    title: str = ""
    notes: str = ""
    scenes: tuple[Scene, ...] = ()

    @property
    def content(self) -> Document:
        """The part that a scene keeps."""
        return replace(self, title="", notes="", scenes=())

    @property
    def default_method(self) -> str:
        return "lllc" if self.problem.box == NO_FITNESS else self.run.method

    def settings_for(self, method: str) -> Settings:
        """The document's settings for a method. A population is kept only where its unit is."""
        if method == "lllc":
            return self.optima
        if METHODS[method].unit == METHODS[self.run.method].unit:
            return replace(self.run, method=method)
        return replace(self.run, method=method, population=None, strings=())

    def with_settings(self, settings: Settings) -> Document:
        if settings.method == "lllc":
            return replace(self, optima=settings)
        return replace(self, run=settings)


@dataclass(frozen=True)
class Scene:
    """One stop of a lesson: a structure and its run, where the run stands, and what is shown."""

    document: Document  # with no scenes of its own
    title: str = ""
    caption: str = ""
    workspace: str = "detect"
    view: str = ""  # the workspace's panel; empty for its first
    step: int = 0  # steps done, or optima added
    part: int | None = None  # of a step that is opened into its parts
    selected: tuple[int, ...] = ()
    link: Link | None = None  # a selected link
