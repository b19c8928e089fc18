"""Captions, and title and text scenes."""

import subprocess
import sys
import xml.etree.ElementTree as ET
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtTest import QTest

from linkviz.draw.export.files import save_figure
from linkviz.draw.figures.slides import slide_figure
from linkviz.draw.primitives.mathematics import typeset
from linkviz.draw.primitives.theme import DARK
from linkviz.formats.sources import open_source
from tests.support.published import FIXTURES
from tests.support.scenes import inked, lecture


def test_an_old_caption_reads_as_it_did(launch):
    app = launch(open_source(FIXTURES / "released/version-1/lecture.linkviz").document)
    assert "A trap: $f(u)=k-1-u$ for u<k, and **k** at u=k." in app.texts


def test_a_caption_shrinks_before_it_takes_a_third_line(launch):
    app = launch(lecture({"workspace": "design"}))
    app.session.set_theme(app.session.theme.for_projector(1.5))
    caption, seen = app.window.lesson.caption, []
    for words in range(1, 70):
        caption.set_caption("Title", "word " * words)
        seen.append((caption.paragraph(1100).lines, caption.paragraph(1100).size))
    assert {size for lines, size in seen if lines == 1} == {22}
    on_two_lines = [size for lines, size in seen if lines == 2]
    assert on_two_lines == sorted(on_two_lines, reverse=True)
    assert {22, 18} < set(on_two_lines)  # and which sizes between depends on the font
    assert {size for lines, size in seen if lines > 2} == {18}


def test_mathematics_stands_on_the_baseline_in_the_theme_s_ink(launch):
    app = launch(lecture({"workspace": "words", "view": "title"}))
    for _ in range(2):
        rows = []
        for title in "H", r"$\mathrm{H}$":
            app.workspace.show_scene(replace(app.window.lesson.scene, title=title))
            rows.append(np.flatnonzero(inked(app.workspace, app.session.theme.ink).any(axis=1)))
        assert abs(rows[0][-1] - rows[1][-1]) <= 2
        app.press("Ctrl+T")


def test_exported_mathematics_has_the_ink_s_colour_and_no_visible_outline(qapp):
    save_figure([slide_figure("text", "", "$u$")], Path("slide.svg"), (1280, 720), DARK)
    groups = ET.parse("slide.svg").findall(".//{*}g[{*}path]")
    assert {group.get("fill").upper() for group in groups} - {"NONE"} == {DARK.ink}
    assert {g.get("stroke-width") for g in groups if g.get("stroke") != "none"} == {"0.01"}


@pytest.mark.parametrize(
    "tex", [r"\frac{a", "x^", r"\nosuch x", "x}", "{}", r"\left(" * 9 + r"\right)" * 9]
)
def test_faulty_or_endless_mathematics_is_not_set(qapp, tex):
    assert typeset(tex) is None


def test_the_typesetter_loads_only_for_mathematics():
    code = "import sys, linkviz.gui.shell.window, linkviz.gui.workspaces.words\n"
    code += "sys.exit('ziamath' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[2])


def test_a_text_scene_follows_the_typing_and_exports_as_text_and_outlines(launch):
    app = launch(lecture({"workspace": "design"}))
    app.press("Ctrl+Alt+A")
    QTest.keyClicks(app.window.scenes.title, "A *trap*")
    QTest.keyClicks(app.window.scenes.caption, r"- <b>costs</b> $\frac{2^k}{n}$ or $x^$")
    save_figure(list(app.workspace.figures().values()), Path("slide.svg"), (1280, 720))
    svg = Path("slide.svg").read_text("utf-8")
    assert ">trap<" in svg
    assert "&lt;b&gt;costs&lt;/b&gt;" in svg
    assert "$x^$" in svg
    assert "frac" not in svg
    assert "<image" not in svg
    app.session.history.undo()
    assert app.workspace.figure.accessibleName() == ""


@pytest.mark.parametrize("view", ["title", "text"])
def test_long_words_stay_on_the_slide(launch, view):
    caption = "- A line of some length\n" * 12 + "$$" + "x+" * 90 + "y$$"
    app = launch(
        lecture({"workspace": "words", "view": view, "title": "Long " * 30, "caption": caption})
    )
    is_paper = inked(app.workspace.figure, app.session.theme.paper)
    assert not is_paper.all()
    assert is_paper[[0, -1]].all()
    assert is_paper[:, [0, -1]].all()
