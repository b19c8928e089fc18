from pathlib import Path

from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from linkviz.draw.export.files import to_image
from linkviz.formats.sources import open_source
from tests.support.driver import naming_file, pressing


def test_presenting_with_a_clicker_and_a_live_canvas(launch):
    app = launch()
    app.press("F5", "PgDown", "PgDown", "PgUp")
    assert app.window.isFullScreen()
    assert not app.window.menuBar().isVisible()
    assert app.session.theme.scale > 1
    app.click(app.canvas, app.variable(6))
    assert app.links("new") == [(3, 6), (4, 6), (5, 6)]
    app.press("Esc")
    assert not app.window.isFullScreen()


def test_fine_steps_go_forward_and_back(launch):
    app = launch()
    app.press("D")
    said = []
    while not app.links("new"):
        app.press("Right")
        said.append((app.workspace.view, app.sentence))
    assert [view for view, _ in said] == ["strings"] * 3 + ["tree"] * 8
    assert said[0][1] == "Flip s1 in each of the 200 strings."
    for expected in reversed(said[:-1]):
        app.press("Left")
        assert (app.workspace.view, app.sentence) == expected


def test_a_lecturer_makes_reorders_and_hands_out_a_lesson(launch):
    app = launch()
    app.press("Right", "Right")
    app.push("Add scene")
    QTest.keyClicks(app.window.scenes.caption, "Two <steps>")
    app.press("Ctrl+3", "F6", "Ctrl+Shift+A")
    app.push("↑")
    app.answer(naming_file(Path("mine.linkviz").resolve()))
    app.press("Ctrl+S")

    student = launch(open_source("mine.linkviz").document)
    assert (student.window.workspaces.current_name, student.workspace.view) == (
        "optima",
        "dendrogram",
    )
    student.press("PgDown")
    assert "Two <steps>" in student.texts
    assert student.sentence.startswith("Flipping s3")
    student.push("Leave")
    assert "Two <steps>" not in student.texts


def test_exporting_and_copying_from_the_window(launch):
    app = launch()
    app.press("Right", "Ctrl+Shift+C")
    assert QApplication.clipboard().image().size().toTuple() == (1600, 1000)

    def choosing(subject, suffix):
        def reply(dialog):
            app.choose(dialog.subject, subject)
            app.choose(dialog.kind, suffix)
            pressing("Save")(dialog)

        return reply

    for subject, name in ("Decision tree", "tree.png"), ("Film of the run", "run.gif"):
        app.answer(choosing(subject, Path(name).suffix), naming_file(Path(name).resolve()))
        app.press("Ctrl+E")
    assert Image.open("tree.png").size == (1600, 1000)
    assert Image.open("run.gif").n_frames > 50

    app.answer(naming_file(Path("links.csv").resolve()))
    app.press("Ctrl+Shift+E")
    assert len(Path("links.csv").read_text().splitlines()) == 12

    app.answer(naming_file(Path("problem.h").resolve()))
    app.press("Ctrl+Shift+E")
    assert "double evaluate(" in Path("problem.h").read_text("utf-8")


def test_a_small_figure_of_a_whole_structure_ignores_the_selection(launch):
    def small():
        return to_image(app.workspace.figures()["Graph"], (320, 200), app.session.theme)

    app = launch("C4_10")
    app.press("Ctrl+1")
    unselected = small()
    app.click(app.canvas, app.variable(3))
    assert app.canvas.frame().selected == {2}
    assert small() == unselected


def test_no_workspace_or_lesson_opens_a_second_window(launch):
    app = launch()
    for key in "Ctrl+1", "Ctrl+3", "Ctrl+4", "Alt+2", "F5", "F5":
        app.press(key)
        assert [own for own in QApplication.topLevelWidgets() if own.isVisible()] == [app.window]


def test_the_list_of_scenes_keeps_still_and_a_title_scene_names_the_lecture(launch):
    app = launch()
    app.press("Ctrl+Shift+A", "Ctrl+Alt+T")
    editor = app.window.scenes
    app.enter(editor.title, "Week *three*")
    assert app.window.windowTitle() == "Week three • – linkviz"

    def rows():
        return editor.table.mapTo(
            app.window, editor.table.rect().topLeft()
        ).y(), editor.table.rowHeight(0)

    before = rows()
    app.press("PgUp")
    assert rows() == before
    app.press("F5", "PgDown", "Esc")
    assert rows() == before


def test_a_lesson_with_no_saved_positions_opens_at_its_first_scene(start):
    assert start("lesson-9").window.lesson.index == 0
