"""A document: everything that the window shows and saves, as one immutable value."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from linkviz.analysis.hiding import Answer
from linkviz.document.experiment import Experiment
from linkviz.document.markup import plain
from linkviz.methods.custom import code_of, digest_of
from linkviz.methods.outside_result import OutsideResult
from linkviz.methods.registry import FOR_OPTIMA, OUTSIDE, settings_named, shows_optima
from linkviz.methods.settings import Settings
from linkviz.optimisers.settings import Race
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.problem.code import file_function, with_consent
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link
from linkviz.runtime.user_code import UserCode

Point = tuple[float, float]
Shows = Literal["both", "canvas", "panel"]
KnobName = Literal["method", "population", "seed", "threshold", "formula"]
Advance = Literal["scene", "step", "play"]


@dataclass(frozen=True)
class Document:
    problem: Problem = field(default_factory=Problem)
    positions: tuple[Point, ...] = ()  # one a variable; empty until it has been laid out
    pinned: frozenset[int] = frozenset()  # variables that a layout leaves alone
    run: Settings = field(default_factory=Settings)  # of the Detect workspace
    optima: Settings = field(default_factory=lambda: Settings(FOR_OPTIMA.name))  # of Local optima
    race: Race = field(default_factory=Race)  # of Optimise
    found: OutsideResult | None = None  # kept while another method is in view
    title: str = ""
    notes: str = ""
    scenes: tuple[Scene, ...] = ()
    workspace: str = field(default="", compare=False)  # in which it was saved, and reopens

    @property
    def content(self) -> Document:
        """The part that a scene keeps."""
        return replace(self, title="", notes="", scenes=(), workspace="")

    @property
    def lecture_title(self) -> str:
        """That of its first title scene, if it has one."""
        titles = (plain(scene.title) for scene in self.scenes if scene.view == "title")
        return next(filter(None, titles), "")

    @property
    def is_lesson(self) -> bool:
        """Whether it has scenes, and no work beyond them."""
        return any(scene.document == self.content for scene in self.scenes)

    @property
    def default_settings(self) -> Settings:
        has_only_optima = self.problem.box == NO_FITNESS and not (
            self.run.found or self.run.strings
        )
        return self.optima if has_only_optima else self.run

    def settings_for(self, method: str) -> Settings:
        """The document's settings, as far as they apply to a method that the user names."""
        if self.found and method == OUTSIDE.name:
            return Settings(method, seed=self.run.seed, found=self.found)
        return settings_named(method, self.optima if shows_optima(method) else self.run)

    def with_settings(self, settings: Settings) -> Document:
        is_for_optima = not settings.function and shows_optima(settings.method)
        return (
            replace(self, optima=settings)
            if is_for_optima
            else replace(self, run=settings, found=settings.found or self.found)
        )

    def with_each_scene(self, change: Callable[[Document], Document]) -> Document:
        scenes = (replace(scene, document=change(scene.document)) for scene in self.scenes)
        return replace(self, scenes=tuple(scenes))

    def with_found(self, result: OutsideResult) -> Document:
        """With another program's result laid over the problem."""
        return self.with_settings(replace(self, found=result).settings_for(OUTSIDE.name))

    @property
    def code(self) -> list[UserCode]:
        """The functions in Python files that it names: its fitness and its detector."""
        return list(filter(None, [file_function(self.problem), code_of(self.run)]))

    def with_consent(self) -> Document:
        """The document, allowed to run those files as they stand now."""
        run = replace(self.run, agreed=digest_of(self.run.method))
        return replace(self, problem=with_consent(self.problem), run=run)


@dataclass(frozen=True)
class Scene:
    """One stop of a lesson: a structure and its run, where the run stands, and what is shown."""

    document: Document  # with no scenes of its own
    title: str = ""  # this and the caption may have *emphasis* and $mathematics$
    caption: str = ""
    notes: str = ""  # for the speaker
    workspace: str = "detect"
    view: str = ""  # the workspace's panel; empty for its first
    state: Mapping[str, Any] = field(default_factory=dict, hash=False)  # what else is seen
    step: int = 0  # steps done, or optima added
    part: int | None = None  # of a step that is opened into its parts
    selected: tuple[int, ...] = ()
    link: Link | None = None  # a selected link
    answer: Answer = "shown"
    guesses: tuple[Link, ...] = ()  # the class's, where the answer is hidden or revealed
    experiment: Experiment | None = None  # the results in view

    # On stage:
    shows: Shows = "both"
    knobs: tuple[KnobName, ...] = ()
    advance: Advance = "scene"  # what a clicker does before it goes on to the next scene
    spotlight: tuple[int, ...] = ()  # variables
