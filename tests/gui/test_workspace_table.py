from linkviz.gui.workspaces.command import Command
from linkviz.gui.workspaces.table import WORKSPACES, Entry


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
