from PySide6.QtWidgets import QScrollArea, QWidget

from linkviz.gui.workspaces.command import Command
from linkviz.gui.workspaces.table import TABS, WORKSPACES, Entry
from tests.support.driver import typing, wait_until


def test_an_entry_brings_its_commands_before_its_workspace_is_built(launch, monkeypatch):
    def commands(context):
        def visit():
            context.workspaces.switch_to("extra")

        return {"Run/extra": [Command("visit-extra", "Visit the extra one", "F9", visit)]}

    monkeypatch.setitem(WORKSPACES, "extra", Entry("", "id3:Id3Workspace", commands))
    app = launch()
    assert list(app.window.workspaces.built) == ["detect"]
    assert app.window.commands.menus["Run"].actions()[-1].text() == "Visit the extra one"
    app.press("F9")
    assert app.workspace is app.window.workspaces.built["extra"]


def test_building_ahead_shows_nothing_and_starts_no_work(launch):
    app = launch()
    before, focus = app.window.grab().toImage(), app.window.focusWidget()
    at_work = {name for name, worker in app.session.workers.items() if worker._child}
    app.window.workspaces.build_ahead()
    wait_until(lambda: app.window.workspaces.built.keys() == WORKSPACES.keys())
    app.settle()
    assert app.window.grab().toImage() == before
    assert app.window.focusWidget() is focus
    assert {name for name, worker in app.session.workers.items() if worker._child} == at_work


def test_the_search_opens_a_panel_of_another_workspace(launch):
    app = launch()
    app.answer(typing("facts"))
    app.press("Ctrl+K")
    assert (app.window.workspaces.current_name, app.workspace.view) == ("design", "facts")
    app.answer(typing("witness"))
    app.press("Ctrl+K")
    assert "This run has no Witness panel." in app.texts


def test_the_keys_still_work_after_a_click_on_a_panel_s_tab(launch):
    app = launch()
    app.press("Ctrl+1")
    app.pick_row(app.design.blocks.table, 0)
    app.open_tab("Facts")
    app.press("V")
    assert app.problem.variables == 7


def test_a_workspace_that_was_built_ahead_fits_its_sidebar(launch):
    app = launch()
    for name in TABS:
        app.window.workspaces.named(name)
    app.settle()
    for name in TABS:
        sidebar = app.window.workspaces.switch_to(name).sidebar
        app.settle()
        controls = [c for c in sidebar.findChildren(QWidget) if c.isVisible()]
        assert max(c.mapTo(sidebar, c.rect().topRight()).x() for c in controls) < sidebar.width()


def test_nothing_is_cut_off_beside_the_list_of_scenes(launch):
    app = launch("too-few-strings")
    app.press("F4")
    for name in TABS:
        workspace = app.window.workspaces.switch_to(name)
        for view in workspace.panels:
            workspace.show_view(view)
            app.settle()
            for area in workspace.findChildren(QScrollArea):
                if area.isVisible():
                    assert area.widget().width() <= area.viewport().width(), (name, view)
