"""The table of workspaces, in the order of their tabs."""

from collections.abc import Callable
from typing import NamedTuple

from linkviz.gui.workspaces.command import Context, Menus
from linkviz.gui.workspaces.design.commands import design_commands
from linkviz.gui.workspaces.detect.commands import detect_commands
from linkviz.gui.workspaces.experiments.commands import experiment_commands
from linkviz.gui.workspaces.optima.commands import optima_commands
from linkviz.gui.workspaces.optimise.commands import optimise_commands


class Entry(NamedTuple):
    title: str  # of its tab; one that only lessons show has none
    class_path: str  # within this package; it is not imported until the first visit
    commands: Callable[[Context], Menus] | None = None  # called at the start


WORKSPACES = {
    "design": Entry("Design", "design.workspace:DesignWorkspace", design_commands),
    "detect": Entry("Detect", "detect.workspace:DetectWorkspace", detect_commands),
    "optima": Entry("Local optima", "optima.workspace:OptimaWorkspace", optima_commands),
    "experiments": Entry(
        "Experiments", "experiments.workspace:ExperimentsWorkspace", experiment_commands
    ),
    "optimise": Entry("Optimise", "optimise.workspace:OptimiseWorkspace", optimise_commands),
    "id3": Entry("", "id3:Id3Workspace"),
    "words": Entry("", "words:WordsWorkspace"),
}
TABS = {name: entry.title for name, entry in WORKSPACES.items() if entry.title}
