"""Hiding the answer, guessing it and revealing it."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint

from linkviz.document.layout.regular import ring
from linkviz.document.model import Document, Scene
from linkviz.formats.document_file import format_document, parse_document
from linkviz.formats.sources import open_source
from linkviz.methods.settings import Settings
from linkviz.problem.formula import parse_formula
from linkviz.problem.model import Problem
from linkviz.runtime.errors import InputError

TWO_TRAPS = "trap4(s1..s4) + trap4(s3..s6)"


def headlines(app):
    return [line.text for line in app.canvas.picture().frame.headlines]


def positions(app):
    return app.canvas.picture().frame.positions


def black_box():
    return Problem.from_callable(parse_formula(TWO_TRAPS).evaluate, 6, batched=True)


@pytest.mark.parametrize("method", ["ili", "linkage-tree", "learn"])
def test_every_view_looks_as_it_does_where_nobody_knows_the_answer(launch, method):
    app = launch(TWO_TRAPS, method, **({"population": 14} if method == "ili" else {}))

    def tour():
        tabs, screens = app.workspace.tabs, {}
        app.press("End")
        for _ in range(sum(map(tabs.isTabVisible, range(tabs.count())))):
            app.press("F6")
            screens[app.workspace.view] = app.window.grab().toImage()
        return screens

    tour()  # whatever a panel keeps has the answer in it now
    app.press("Q")
    hidden = tour()
    assert app.window.windowTitle().startswith("A hidden structure")
    app.session.edit("Swap", replace(app.session.document, problem=black_box()))
    app.settle()
    assert hidden == tour()


def test_a_failing_run_shows_no_mistake_until_the_reveal(launch):
    app = launch("too-few-strings")
    app.press("Ctrl+2", "Q", "End", "W", "N", "H", "\\")
    assert app.workspace.view == "tree" and not app.session.selection.variables
    assert not app.links("spurious") and not app.formula
    assert not any(word in app.texts for word in ("spurious", "missed", "block", "true"))
    before, drawn = positions(app), app.links("found")

    app.press("Q")
    assert app.links("spurious") and sorted(app.links("spurious") + app.links("found")) == drawn
    assert (positions(app) == before).all() and "trap4" in app.formula


def test_guesses_are_made_taken_back_and_scored(launch):
    app = launch(TWO_TRAPS)
    app.press("Ctrl+2", "Q")
    for first, second in (1, 2), (6, 1), (2, 5), (5, 2), (3, 4):
        app.click(app.canvas, app.variable(first))
        app.click(app.canvas, app.variable(second))
    app.press("U")
    app.drag(app.canvas, app.variable(5), app.variable(6))
    assert headlines(app) == ["3 guesses"] and not app.workspace.playhead.position

    app.press("End", "Q")
    assert headlines(app) == [
        "ILI: 11 right, 0 wrong, 0 missed",
        "The class: 2 right, 1 wrong, 9 missed",
    ]
    app.press("Shift+Q")
    assert (positions(app) == app.session.positions).all() and not app.session.guesses


def test_the_clicker_steps_reveals_and_goes_on_and_back_undoes_each(launch, tmp_path):
    document = replace(open_source(TWO_TRAPS).document, run=Settings(seed=1))
    quiz = Scene(document, answer="hidden", guesses=((0, 5),), step=5, advance="step")
    text = format_document(replace(document, scenes=(quiz, Scene(document))), tmp_path)
    app = launch(parse_document(text, tmp_path))
    app.window.lesson.go(0)
    app.settle()

    def click(key):
        app.press(key)
        return app.window.lesson.index, app.workspace.playhead.stop, app.session.answer

    assert [click("PgDown") for _ in range(3)] == [
        (0, 6, "hidden"),
        (0, 7, "hidden"),
        (0, 7, "revealed"),
    ]
    assert headlines(app)[1] == "The class: 0 right, 1 wrong, 11 missed"
    captured = app.window.lesson.capture()
    assert (captured.answer, captured.guesses) == ("revealed", ((0, 5),))
    assert [click("PgUp") for _ in range(2)] == [(0, 7, "hidden"), (0, 6, "hidden")]
    assert [click("PgDown") for _ in range(3)][-1] == (1, 0, "shown")
    assert not app.session.guesses


@pytest.mark.parametrize("guess", [(2, 2), (0, 6)])
def test_a_guess_that_is_no_link_is_refused(tmp_path, guess):
    document = open_source(TWO_TRAPS).document
    scene = Scene(document, answer="hidden", guesses=(guess,))
    with pytest.raises(InputError, match="guesses"):
        parse_document(format_document(replace(document, scenes=(scene,)), tmp_path), tmp_path)


def test_a_black_box_arranges_itself_until_a_variable_is_dragged(launch):
    app = launch(Document(black_box(), run=Settings(seed=1)), "ili")
    app.press("Ctrl+2", "Home")
    assert np.allclose(positions(app), ring(6))
    app.press("End")
    arranged = positions(app)
    assert not np.allclose(arranged, ring(6), atol=10)

    app.press("]", "}", "B")
    assert app.problem.blocks and np.allclose(positions(app), arranged, atol=0.1)
    app.press("Ctrl+Z", "Esc")

    app.drag(app.canvas, app.variable(1), app.variable(1) + QPoint(0, 30))
    app.press("Home")
    assert np.allclose(positions(app)[1:], arranged[1:], atol=0.1)
    assert positions(app)[0, 1] > arranged[0, 1] + 5
