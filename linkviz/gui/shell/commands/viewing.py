"""The View and Help menus."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication, QMessageBox

from linkviz.gui.shell.commands.command import Command, Menu
from linkviz.gui.shell.commands.search import CommandSearch
from linkviz.gui.state.preferences import remember
from linkviz.gui.workspaces.base import WORKSPACES

if TYPE_CHECKING:
    from linkviz.gui.shell.window import MainWindow

_ABOUT = """linkviz {version}

It shows the methods of two papers:

Ying-ping Chen and Yuan-Wei Huang, “Detecting General Problem Structures with Inductive \
Linkage Identification”.

Hamid Parvin and Sajad Parvin, “Unsupervised Linkage Learner Based on Local Optimums”."""


def view_menu(window: MainWindow) -> Menu:
    session = window.session

    def zoom(factor: float) -> None:
        if canvas := window.workspace.canvas:
            canvas.zoom(factor)

    def next_panel(by: int) -> None:
        tabs = window.workspace.tabs
        tabs.setCurrentIndex((tabs.currentIndex() + by) % max(tabs.count(), 1))

    def toggle_focus() -> None:
        session.focuses = not session.focuses
        session.view_changed.emit()

    def toggle_animations() -> None:
        session.animates = not session.animates
        remember("animations", session.animates)

    def toggle_dark() -> None:
        remember("dark", not session.theme.is_dark)
        window.restyle()

    workspaces = [
        Command(name, title, f"Ctrl+{number}", partial(window.show_workspace, name))
        for number, (name, title) in enumerate(WORKSPACES.items(), start=1)
    ]
    displays = [
        Command(
            f"present-{number}",
            f"Display {number}: {screen.name()}",
            f"Ctrl+F{number}",
            partial(window.present_on, number - 1),
            submenu="Present on",
        )
        for number, screen in enumerate(QApplication.screens()[:9], start=1)
    ]
    return [
        *workspaces,
        Command("next-panel", "Next panel", "F6", partial(next_panel, 1)),
        Command("previous-panel", "Previous panel", "Shift+F6", partial(next_panel, -1)),
        None,
        Command("zoom-in", "Zoom in", "+ = Ctrl++ Ctrl+=", partial(zoom, 1.3)),
        Command("zoom-out", "Zoom out", "- Ctrl+-", partial(zoom, 1 / 1.3)),
        Command("fit", "Fit the structure", "0 Ctrl+0", partial(session.set_camera, None)),
        Command(
            "focus",
            "Focus on the selection's neighbours",
            "F",
            toggle_focus,
            checked=lambda: session.focuses,
        ),
        None,
        Command("dark", "Dark theme", "Ctrl+T", toggle_dark, checked=lambda: session.theme.is_dark),
        Command(
            "animations",
            "Animations",
            "Ctrl+M",
            toggle_animations,
            checked=lambda: session.animates,
        ),
        None,
        Command("present", "Present", "F5", window.toggle_presenting),
        *displays,
        Command("escape", "Leave the presentation, or clear the selection", "Esc", window.escape),
    ]


def help_menu(window: MainWindow) -> Menu:
    def about() -> None:
        from importlib.metadata import version

        QMessageBox.about(window, "About linkviz", _ABOUT.format(version=version("linkviz")))

    return [
        Command(
            "search",
            "Commands and keys…",
            "Ctrl+K F1 Ctrl+Shift+P",
            lambda: CommandSearch(window, window.commands.actions).run(),
        ),
        Command("about", "About linkviz", "Shift+F1", about),
    ]
