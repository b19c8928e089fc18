"""The View and Help menus."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QMessageBox

from linkviz.gui.shell.commands.search import CommandSearch
from linkviz.gui.shell.presenter import Presenter
from linkviz.gui.state.preferences import remember
from linkviz.gui.widgets.canvas.canvas import Canvas
from linkviz.gui.workspaces.command import Command, Context, Menus, submenu
from linkviz.gui.workspaces.run_workspace import RunWorkspace
from linkviz.gui.workspaces.table import TABS
from linkviz.runtime.version import __version__

_ZOOM_STEP = 1.3
_MOST_DISPLAYS = 9  # each has a function key
_LAYERS = {  # with their entries in the legend
    "Right links": ("true link", "expected link", "known", "found", "to find"),
    "Spurious links": ("spurious", "unexpected", "unconfirmed"),
    "Missed links": ("missed",),
    "Blocks": ("block", "expected block"),
}
_ABOUT = """linkviz {version}

It shows the methods of two papers:

Ying-ping Chen and Yuan-Wei Huang, “Detecting General Problem Structures with Inductive \
Linkage Identification”.

Hamid Parvin and Sajad Parvin, “Unsupervised Linkage Learner Based on Local Optimums”."""


def view_commands(context: Context, presenter: Presenter, escape: Callable[[], None]) -> Menus:
    session, workspaces = context.session, context.workspaces

    def on_canvas(act: Callable[[Canvas], None]) -> None:
        if canvas := workspaces.current.canvas:
            act(canvas)

    def zoom(factor: float) -> None:
        if view := workspaces.current.enlarged or workspaces.current.canvas:
            view.zoom(factor)

    def fit() -> None:
        if view := workspaces.current.enlarged:
            view.look(None)
        else:
            on_canvas(Canvas.fit)

    def has_matrix() -> bool:
        return isinstance(workspaces.current, RunWorkspace)

    def on_matrix(act: Callable[[RunWorkspace], None]) -> None:
        if isinstance(workspaces.current, RunWorkspace):
            act(workspaces.current)

    def layer(number: int, title: str) -> Command:
        keys = frozenset(_LAYERS[title])
        toggle = partial(session.toggle_keys, keys)
        return Command(
            f"layer-{number}",
            title,
            str(number),
            toggle,
            checked=lambda: not keys & session.hidden_keys,
        )

    def next_panel(by: int) -> None:
        tabs = workspaces.current.tabs
        if workspaces.current.shows == "canvas" and workspaces.current.is_presenting:
            workspaces.current.set_shows("both")
        elif shown := [index for index in range(tabs.count()) if tabs.isTabVisible(index)]:
            tabs.setCurrentIndex(shown[(shown.index(tabs.currentIndex()) + by) % len(shown)])

    def toggle_focus() -> None:
        session.focuses = not session.focuses
        session.view_changed.emit()

    def toggle_animations() -> None:
        session.animates = not session.animates
        remember("animations", session.animates)

    def toggle_dark() -> None:
        remember("dark", not session.theme.is_dark)
        presenter.restyle()

    tabs = [
        Command(name, title, f"Ctrl+{number}", partial(workspaces.switch_to, name))
        for number, (name, title) in enumerate(TABS.items(), start=1)
    ]
    displays = [
        Command(
            f"present-{number}",
            f"Display {number}: {screen.name()}",
            f"Ctrl+F{number}",
            partial(presenter.present_on, number - 1),
        )
        for number, screen in enumerate(QApplication.screens()[:_MOST_DISPLAYS], start=1)
    ]
    return {
        "View/workspaces": [
            *tabs,
            Command("next-panel", "Next panel", "F6", partial(next_panel, 1)),
            Command("previous-panel", "Previous panel", "Shift+F6", partial(next_panel, -1)),
        ],
        "View/zoom": [
            Command("zoom-in", "Zoom in", "+ = Ctrl++ Ctrl+=", partial(zoom, _ZOOM_STEP)),
            Command("zoom-out", "Zoom out", "- Ctrl+-", partial(zoom, 1 / _ZOOM_STEP)),
            Command("fit", "Fit the structure", "0 Ctrl+0", fit),
            Command(
                "close-up",
                "Close-up or whole view",
                "Z",
                partial(on_canvas, Canvas.toggle_close_up),
            ),
            Command(
                "focus",
                "Focus on the selection's neighbours",
                "F",
                toggle_focus,
                checked=lambda: session.focuses,
            ),
        ],
        "View/matrix": [
            Command(
                "enlarge",
                "Enlarge the matrix or heatmaps",
                "E",
                partial(on_matrix, RunWorkspace.toggle_enlarged),
                has_matrix,
            ),
            Command(
                "sort",
                "Sort the rows in the next order",
                "O",
                partial(on_matrix, RunWorkspace.sort_next),
                has_matrix,
            ),
        ],
        "View/style": [
            *submenu("Show", [layer(number, title) for number, title in enumerate(_LAYERS, 1)]),
            Command(
                "dark", "Dark theme", "Ctrl+T", toggle_dark, checked=lambda: session.theme.is_dark
            ),
            Command(
                "animations",
                "Animations",
                "Ctrl+Shift+M",
                toggle_animations,
                checked=lambda: session.animates,
            ),
        ],
        "View/present": [
            Command("present", "Present", "F5 Shift+F5", presenter.toggle),
            *submenu("Present on", displays),
            Command("escape", "Leave the presentation, or clear the selection", "Esc", escape),
        ],
    }


def help_commands(context: Context, actions: Mapping[str, QAction]) -> Menus:
    def search() -> None:
        CommandSearch(context, actions).run()

    def about() -> None:
        QMessageBox.about(context.parent, "About linkviz", _ABOUT.format(version=__version__))

    return {
        "Help": [
            Command("search", "Commands and keys…", "Ctrl+K F1 Ctrl+Shift+P", search),
            Command("about", "About linkviz", "Shift+F1", about),
        ]
    }
