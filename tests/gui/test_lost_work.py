"""Documents: kills, two windows on one file, and text that was typed but never entered."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import linkviz
from linkviz.formats.document_file import save_document
from linkviz.formats.sources import open_source
from linkviz.gui.state.preferences import data_folder
from tests.support.driver import naming_file, pressing, reading
from tests.support.killing import kill_after
from tests.support.published import FIXTURES

FILE = Path("doc.linkviz")
SMALL = "trap(s1..s3)"


def write(text, path=FILE):
    save_document(open_source(text).document, path)


def size_on_disk(path=FILE):
    return linkviz.load(path).variables


def copies():
    return sorted(data_folder().glob("unsaved-*.linkviz"))


def leave_copy_of_the_first_release(origin, name="unsaved-0123456789ab"):
    write("C4_7", data_folder() / f"{name}.linkviz")
    (data_folder() / f"{name}.origin").write_text(str(origin), "utf-8")


def type_formula(app, text):
    app.press("Ctrl+L")
    QTest.keyClicks(app.window.formula.line, text)


def test_a_killed_file_offers_its_work_however_it_is_opened(start):
    write(SMALL)
    write(SMALL, Path("other.linkviz"))
    kill_after('app.press("V", "V")', FILE)
    assert "left unsaved work on doc.linkviz" in kill_after("print(app.texts)", FILE.resolve())

    app = start("other.linkviz")
    assert "unsaved work" not in app.texts
    app.answer(naming_file(FILE.resolve()))
    app.press("Ctrl+O")
    app.push("Not now")
    assert (app.problem.variables, "unsaved work" in app.texts) == (3, False)

    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(FILE.resolve())])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    app.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, dropped, *keys))
    app.settle()
    app.push("Recover")
    app.press("Ctrl+S")
    assert (size_on_disk(), copies()) == (5, [])


def test_a_stale_copy_never_replaces_newer_work_unasked(start):
    write(SMALL)
    kill_after('app.press("V")', FILE)
    kill_after('app.push("Not now"); app.press("V", "V", "V", "Ctrl+S")', FILE)

    app = start()
    assert app.problem.variables == 4
    assert "doc.linkviz has changed on disk" in app.texts
    app.answer(pressing("Cancel"))
    app.press("Ctrl+S")
    assert (size_on_disk(), len(copies())) == (6, 1)
    app.answer(lambda box: QTest.keyClick(box, Qt.Key.Key_Return), lambda files: files.accept())
    app.press("Ctrl+S")
    assert (size_on_disk(), size_on_disk("doc-2.linkviz"), copies()) == (6, 4, [])
    assert "unsaved work" not in app.texts


def test_untitled_work_outlives_two_kills_and_goes_to_one_window(start):
    kill_after('app.press("V", "Ctrl+A", "B")')
    assert "This is unsaved work on “Figure 5”" in kill_after("print(app.texts)")
    assert start().formula.endswith("trap7(s1 s2 s3 s4 s5 s6 s7)")
    assert start().problem.variables == 6


def test_a_black_box_gets_back_its_expected_blocks_and_settings(start):
    Path("box.py").write_text("def score(x):\n    return x[0] * x[1]\n")
    arguments = "box.py:score", "--variables", 4
    script = """
        app.enter(app.detect.settings.fields["population"], "77")
        assert "•" in app.window.windowTitle()
        app.enter(app.window.formula.line, "trap(s1 s2)")
    """
    kill_after(script, *arguments)
    app = start(*arguments)
    app.push("Recover")
    assert (app.formula, app.session.document.run.population) == ("f(s1..s4) = trap2(s1 s2)", 77)
    assert app.problem.box.function.path == Path("box.py").resolve()


def test_a_damaged_copy_is_reported_and_kept_until_it_is_deleted(start):
    write(SMALL)
    kill_after('app.press("V")', FILE)
    [copy] = copies()
    copy.write_bytes(copy.read_bytes()[:70])
    copy.with_suffix(".lock").write_bytes(b"")  # as a power cut leaves it
    for arguments in [FILE], []:
        app = start(*arguments)
        assert "unsaved work on doc.linkviz cannot be read" in app.texts
        assert f"It is kept as {copy}" in app.texts
    for answer, left in ("Cancel", [copy]), ("Delete", []):
        app.answer(pressing(answer))
        app.push("Delete…")
        assert copies() == left
    assert "cannot be read" not in app.texts


@pytest.mark.parametrize("is_relative", [False, True])
def test_a_copy_of_the_first_release_comes_back_and_asks_before_replacing(start, is_relative):
    write(SMALL)
    leave_copy_of_the_first_release(FILE if is_relative else FILE.resolve())
    late, app, asked = start(FILE), start(FILE), []
    app.push("Recover")
    late.push("Recover")
    assert "Another window has recovered" in late.texts
    app.answer(reading(asked, "Replace it"))
    app.press("Ctrl+S")
    assert asked[0].startswith("doc.linkviz may have changed on disk")
    assert (size_on_disk(), copies()) == (14, [])


def test_a_damaged_copy_does_not_hide_one_that_has_only_lost_its_origin(start):
    leave_copy_of_the_first_release("")
    copies()[0].with_suffix(".origin").unlink()
    (data_folder() / "unsaved-ffffffffffff.linkviz").write_bytes(b"\0\0\0")
    app = start()
    assert "14 variables" in app.texts
    assert "unsaved-ffffffffffff.linkviz" in app.texts


def test_two_windows_on_one_file_ask_before_replacing_each_other(start):
    write(SMALL)
    first, second, asked = start(FILE), start(FILE), []
    first.press("V", "Ctrl+S", "V", "Ctrl+S")
    second.press("V")
    second.answer(pressing("Save"), reading(asked, "Cancel"))
    second.press("Ctrl+W")
    assert (size_on_disk(), second.window.isVisible()) == (5, True)
    second.answer(reading(asked, "Replace it"))
    second.press("Ctrl+S")
    assert size_on_disk() == 4

    kill_after('app.press("V", "V", "V", "Ctrl+S")', FILE)
    second.answer(reading(asked, "Cancel"))
    second.press("Ctrl+S")
    assert size_on_disk() == 7
    assert [text.startswith("doc.linkviz has changed on disk") for text in asked] == [True] * 3


def test_reopening_a_file_shows_what_was_saved_on_the_way(start):
    write(SMALL)
    app = start(FILE)
    app.press("V")
    app.answer(naming_file(FILE.resolve()), pressing("Save"))
    app.press("Ctrl+O")
    assert app.problem.variables == size_on_disk() == 4


def test_typing_that_was_never_entered_is_saved_or_asked_about(start):
    write(SMALL)
    app, asked = start(FILE), []
    for text, variables in ("trap(s1..s5)", 5), ("C4_4", 8):
        type_formula(app, text)
        app.press("Ctrl+S")
        assert size_on_disk() == variables

    field = app.detect.settings.fields["population"]
    app.click(field)
    QTest.keyClicks(field, "33")
    app.press("Ctrl+S")
    assert open_source(FILE).document.run.population == 33

    app.press("Ctrl+1")
    table = app.design.blocks.table
    app.double_click(table.viewport(), table.visualRect(table.model().index(0, 3)).center())
    QTest.keyClicks(QApplication.focusWidget(), "7")
    app.press("Ctrl+S")
    assert linkviz.load(FILE).blocks[0].weight == 7

    for text in "trap(s1..s9)", "trap(s1..s9) + tra":
        type_formula(app, text)
        app.answer(reading(asked, "Cancel"))
        app.press("Ctrl+W")
    assert asked[0] == "Save your changes first?"
    assert "could not be applied" in asked[1]
    assert app.formula == "trap(s1..s9) + tra"


def test_paging_through_the_scenes_does_not_replace_the_work_beyond_them(start):
    write(SMALL)
    app = start(FILE)
    app.press("Ctrl+Shift+A", "Ctrl+Shift+L", "V", "PgDown")
    assert app.problem.variables == 3
    app.press("Ctrl+S")
    saved = open_source(FILE).document
    assert (saved.problem.variables, saved.scenes[0].document.problem.variables) == (4, 3)
    assert app.window.windowTitle() == "doc.linkviz – linkviz"


def test_an_export_under_way_outlasts_opening_a_file_and_holds_up_closing(start):
    write(SMALL)
    app, asked = start(FILE), []
    app.press("Ctrl+1")
    app.answer(naming_file(Path("links.csv").resolve()))
    app.window.commands.actions["export-data"].trigger()
    app.answer(reading(asked, "Cancel"), naming_file(FILE.resolve()))
    app.window.close()  # with no event between, in which the export could finish
    app.press("Ctrl+O")
    assert asked[0].startswith("An export is still being written.")
    assert len(Path("links.csv").read_text().splitlines()) == 4


def test_pasted_optima_are_unsaved_work(start):
    shutil.copy(FIXTURES / "optima.csv", "optima.csv")
    app = start("optima.csv")
    assert copies() == []
    QApplication.clipboard().setText("0011\n1100\n1111\n")
    app.press("Ctrl+Shift+V")
    assert open_source(copies()[0]).document.optima.strings == ("0011", "1100", "1111")
