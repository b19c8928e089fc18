"""A black box keeps its function, whatever structure is typed, generated or pasted."""

from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

import linkviz
from linkviz.formats.sources import Reading, open_source
from tests.support.driver import typing


@pytest.fixture
def box(launch):
    Path("box.py").write_text("def score(x):\n    return x[0] * x[9]\n")
    document = open_source("box.py:score", Reading(variables=10)).document
    return launch(document.with_settings(replace(document.run, method="probe", seed=1)))


def test_a_typed_family_is_expected_and_the_function_is_still_what_runs(box):
    function, line = box.problem.box, box.window.formula.line
    box.enter(line, "separate(trap5, blocks=2)")
    box.press("End")
    assert box.problem == replace(linkviz.load("separate(trap5, blocks=2)"), box=function)
    assert box.detect.outcome.run.links.tolist() == [[0, 9]]
    assert box.window.windowTitle().startswith("box.py:score")

    before = box.problem
    for text, complaint in (
        ("separate(trap5, blocks=3)", "separate(trap5, blocks=3) has 15."),
        ("figure-5", "Figure 5 has 6."),
        ("trap(s9..s12)", "this formula has 12."),
    ):
        box.enter(line, text)
        assert f"Your function has 10 variables, but {complaint}" in box.texts
        assert (box.problem, box.formula) == (before, text)


def test_generating_and_pasting_set_what_is_expected(box):
    function, circle = box.problem.box, linkviz.load("C4_5").blocks
    box.press("Ctrl+G")
    for button in "Use it", "Add beside":
        box.push(button)
        assert box.problem.blocks == circle
        box.press("Ctrl+Z")
    box.press("Ctrl+Shift+Z")
    box.push("Add beside")
    assert "has 10 variables, but this needs 10 after the 10" in box.texts
    box.press("Ctrl+Z")
    for text in "separate(trap3, blocks=2)", "nith(s9 s10)":
        QApplication.clipboard().setText(text)
        box.press("Ctrl+V")
    assert box.formula == "trap3(s1 s2 s3) + trap3(s4 s5 s6) + nith2(s9 s10)"
    assert box.problem.box == function


def test_a_title_goes_with_the_problem_that_it_names(launch):
    app = launch()
    line = app.window.formula.line
    app.enter(line, "C5_3")
    assert app.window.windowTitle() == "C5_3 • – linkviz"
    app.press("V")
    assert app.window.windowTitle() == "Untitled • – linkviz"
    app.press("Ctrl+Z", "Ctrl+Z")
    assert app.window.windowTitle() == "Figure 5 – linkviz"
    app.enter(line, app.formula + " + s1")
    assert app.window.windowTitle() == "Untitled • – linkviz"
    app.answer(typing("Mine"))
    app.press("Esc", "F2", "V")
    assert app.window.windowTitle() == "Mine • – linkviz"
    app.enter(line, "nith(s1..s3)")
    assert app.window.windowTitle() == "Untitled • – linkviz"
