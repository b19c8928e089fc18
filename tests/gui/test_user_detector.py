from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from linkviz.formats.document_file import save_document
from linkviz.formats.sources import open_source
from linkviz.formats.sweep_file import read_sweep
from linkviz.methods.custom import plug_ins
from tests.support.detectors import TEMPLATE, source
from tests.support.driver import naming_file, pressing, reading, wait_until

FORMULA = "trap(s1 s2 s3) + trap(s3 s4)"
TRUE = [(1, 2), (1, 3), (2, 3), (3, 4)]
EXACT = source("return [(0, 1, 2), (2, 3)]")


def pick(app, menu_title, entry):
    bar, left = app.window.menuBar(), Qt.MouseButton.LeftButton
    menu = next(m for m in bar.findChildren(QMenu) if m.title().replace("&", "") == menu_title)
    QTest.mouseClick(bar, left, pos=bar.actionGeometry(menu.menuAction()).center())
    action = next(action for action in menu.actions() if action.text() == entry)
    QTest.mouseClick(menu, left, pos=menu.actionGeometry(action).center())
    app.settle()


def save(app, text, expected):
    """As an editor would, and then wait, with no click, for the window to say something."""
    assert expected not in app.texts
    Path("my.py").write_text(text)
    wait_until(lambda: expected in app.texts, 60)


def drawn(app, *styles):
    return sorted(link for style in styles for link in app.links(style))


def test_a_planted_bug_is_seen_and_each_save_says_what_it_mended_or_broke(launch):
    good = TEMPLATE.read_text()
    Path("my.py").write_text(good.replace("range(i + 1,", "range(i + 2,"))
    app = launch(FORMULA)
    app.answer(naming_file(Path("my.py").resolve()))
    pick(app, "Method", "Open a detector…")
    assert app.links("missed") == [(1, 2), (2, 3), (3, 4)]
    app.push("Why?")
    assert "unreported: 3 links" in app.texts
    app.answer(naming_file(Path("work.linkviz").resolve()))
    app.press("Ctrl+S")
    seed, steps = app.detect.settings.fields["seed"].text(), app.session.history.count()

    save(app, good, "Your edit mended 3 links")
    assert app.links("now found") == [(1, 2), (2, 3), (3, 4)]
    assert (app.links("found"), drawn(app, "missed", "spurious")) == ([(1, 3)], [])
    assert "The structure is exact." in app.sentence

    # Many editors write a new file, and rename it over the old one.
    Path("my.py.new").write_text(good.replace("yield links", "yield [*links[1:], (0, 3)]"))
    Path("my.py.new").replace("my.py")
    wait_until(lambda: "Your edit broke 2 links" in app.texts, 60)
    assert (app.links("now missed"), app.links("now spurious")) == ([(1, 2)], [(1, 4)])

    assert app.detect.settings.fields["seed"].text() == seed
    assert app.session.history.count() == steps
    assert not app.session.has_unsaved_work
    assert not app.window.isWindowModified()
    app.press("Ctrl+Z")
    assert app.detect.controls.method.currentText() == "ILI"


def test_a_missed_link_s_cause_can_be_read_in_full(launch):
    Path("my.py").write_text(source("return [(0, 1, 2)]"))
    app = launch(FORMULA)
    app.answer(naming_file(Path("my.py").resolve()))
    pick(app, "Method", "Open a detector…")
    app.press("W", "N")
    assert "The detector never evaluated four strings that differ only in s3 and s4" in app.texts
    links = app.detect.panels["why"].links
    assert links.cells(0)[2] == "never-witnessed"
    assert links.columnWidth(2) >= links.sizeHintForColumn(2)


def test_the_template_works_and_a_traceback_or_a_hang_costs_nothing(launch):
    app = launch(FORMULA)
    app.answer(naming_file(Path("my.py").resolve()))
    pick(app, "Method", "New detector from a template…")
    assert Path("my.py").read_text() == TEMPLATE.read_text()
    assert drawn(app, "new", "known", "found") == TRUE
    output = app.detect.panels["output"].text

    save(app, source("print('got here')\nreturn 1 / 0"), "(division by zero) at line 3")
    assert output.isVisible()
    for text in "got here", 'my.py", line 3, in detect', "return 1 / 0":
        assert text in output.toPlainText()
    assert "What you see is the previous result." in app.texts
    assert drawn(app, "new", "known", "found") == TRUE

    hang = "import time\nfitness([0] * 4)\ntime.sleep(1000)"
    save(app, source(hang), "my.py:detect: 1 evaluation")
    app.push("Cancel")
    assert "Cancelled." in app.texts

    save(app, source("print('mended')\nreturn [(0, 1, 2)]"), "Your edit broke 1 link")
    assert not output.isVisible()
    app.open_tab("Output")
    assert output.toPlainText() == "mended\n"


def test_a_document_asks_before_its_detector_runs_and_again_once_that_has_changed(launch):
    marking = "open('ran', 'w').close()\n"
    Path("my.py").write_text(marking + EXACT)
    document = open_source(FORMULA).document
    save_document(document.with_settings(document.settings_for("my.py:detect")), Path("d.linkviz"))
    app, asked = launch(open_source("d.linkviz").document), []
    Path("my.py").write_text(f"{marking}{EXACT}# edited\n")  # which is no consent
    app.answer(reading(asked, "Cancel"))
    app.push("Review the code")
    assert f"detect in\n{Path('my.py').resolve()}" in asked[0]
    assert not Path("ran").exists()
    app.press("R", "End")  # another seed, and so another attempt
    app.answer(pressing("Run the code"))
    app.push("Review the code")
    assert drawn(app, "new", "known", "found") == TRUE

    Path("ran").unlink()
    app.window.close()
    Path("my.py").write_text(f"{marking}{EXACT}# edited with the window closed\n")
    app = launch(open_source("d.linkviz").document)
    assert app.button("Review the code")
    assert not Path("ran").exists()


@pytest.fixture
def plug_in(tmp_path, monkeypatch):
    """A package as pip leaves it."""
    about = tmp_path / "site" / "tiny_detector-1.0.dist-info"
    about.mkdir(parents=True)
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: tiny-detector\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[linkviz.methods]\ntiny = tiny_detector:detect\n")
    body = "return [(0, 1, 2), (2, 3)] if population >= 6 else [(0, 1)]"
    (about.parent / "tiny_detector.py").write_text(source(body, "population=2"))
    monkeypatch.syspath_prepend(about.parent)
    plug_ins.cache_clear()
    yield "tiny"
    plug_ins.cache_clear()


def test_a_plug_in_runs_in_the_window_and_in_a_sweep(plug_in, launch, cli):
    app = launch(FORMULA)
    methods = app.detect.controls.method
    wait_until(lambda: methods.findData(plug_in) >= 0, 60)
    app.choose(methods, plug_in)
    app.press("End")
    assert app.links("missed") == TRUE[1:]
    app.enter(app.detect.settings.fields["population"], "6")
    assert drawn(app, "found", "missed") == app.links("found") == TRUE

    options = "--trials", 1, "--runs", 2, "--jobs", 1, "-o", "out.csv"
    assert cli("sweep", FORMULA, "--method", plug_in, *options).status == 0
    assert [(row.method, row.population) for row in read_sweep(Path("out.csv"))[0]] == [("tiny", 6)]
