import random
from pathlib import Path

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import linkviz
from linkviz.document.model import Document
from linkviz.draw.figures.function_plot import FunctionPlot
from linkviz.formats.document_file import format_document, parse_document
from linkviz.problem.formula import format_formula, parse_formula
from tests.support.driver import typing

SHIFT, ALT = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.AltModifier


def design(launch, text):
    app = launch(text)
    app.press("Ctrl+1")
    return app


def test_c4_5_cubed_takes_three_interactions(launch):
    app = launch(Document())
    app.open_tab("Generate")
    app.enter(app.design.generate.form.controls["copies"], "3")
    app.push("Use it")
    assert app.problem == linkviz.load("C4_5^3")


def test_the_formula_bar_takes_formulas_and_families_and_underlines_errors(launch):
    app = launch(Document())
    line = app.window.formula.line
    app.enter(line, "C5_3")
    assert "9 variables · 3 blocks · 27 links" in app.texts
    app.enter(line, "trap(s1..s3) + trop(s3 s4) + s5")
    assert line.extraSelections()[0].cursor.selectedText() == "trop(s3 s4)"
    assert app.problem.variables == 9
    app.enter(line, "f = Trap_3(x1, x2, x3) - 2 nith(s3..s4)")
    assert app.formula == "trap3(s1 s2 s3) - 2*nith2(s3 s4)"
    assert app.links("true") == [(1, 2), (1, 3), (2, 3), (3, 4)]


def test_dragging_moves_joins_leaves_and_merges_each_in_one_undo_step(launch):
    app = design(launch, "trap(s1..s3) + trap(s4..s6)")
    middle = (app.variable(4) + app.variable(5) + app.variable(6)) / 3
    home = app.variable(2)
    app.drag(app.canvas, home, home + QPoint(9, 9), middle)
    assert app.formula == "trap3(s1 s2 s3) + trap4(s4 s5 s6 s2)"
    app.drag(app.canvas, app.variable(2), home, keys=SHIFT)
    assert app.formula == "trap3(s1 s2 s3) + trap3(s4 s5 s6)"
    app.drag(app.canvas, app.variable(6), app.variable(2))
    assert app.formula == "trap3(s1 s2 s3) + trap3(s4 s5 s2)"
    app.click(app.canvas, app.variable(2))
    app.press("S")
    assert app.formula == "trap3(s1 s2 s3) + trap3(s4 s5 s6)"
    history = [app.session.history.text(at) for at in range(app.session.history.count())]
    assert history == ["Add s2 to trap3", "Take s2 out of trap4", "Merge s6 into s2", "Split s2"]


def test_lasso_copy_paste_and_delete(launch):
    app = design(launch, "trap(s1..s4) + 2*nith(s3..s6)")
    top_left, bottom_right = app.variable(3) - QPoint(40, 60), app.variable(6) + QPoint(40, 60)
    corners = (
        top_left,
        QPoint(bottom_right.x(), top_left.y()),
        bottom_right,
        QPoint(top_left.x(), bottom_right.y()),
    )
    app.drag(app.canvas, *corners, keys=ALT)
    app.press("Ctrl+C", "Ctrl+V")
    assert QApplication.clipboard().text() == "2*nith4(s3 s4 s5 s6)"
    assert app.formula.endswith("+ 2*nith4(s7 s8 s9 s10)")
    app.press("Del")
    assert "10 variables · 2 blocks" in app.texts


def test_the_block_table_and_the_plot_edit_the_problem(launch):
    app = design(launch, "trap(s1..s4)")
    table, plot = app.design.blocks.table, app.design.blocks.editor.plot
    app.double_click(table.viewport(), table.visualRect(table.model().index(0, 2)).center())
    editor = QApplication.focusWidget()
    QTest.keyClicks(editor, "s1 ~s2 s3")
    QTest.keyClick(editor, Qt.Key.Key_Return)
    app.settle()
    assert app.formula == "f(s1..s4) = trap3(s1 ~s2 s3)"
    points = FunctionPlot(app.problem.blocks[0], plot.area)
    app.drag(plot, *(points.point(2, value).toPoint() for value in (0, 0.7, 1.5)))
    assert app.formula == "f(s1..s4) = values3[2, 1, 1.5, 3](s1 ~s2 s3)"
    app.press("Ctrl+Z")
    assert "trap3" in app.formula


def test_facts_cancelled_pairs_and_a_string_s_shares(launch):
    app = design(launch, "clause(s1 s2) + clause(s1 ~s2) + trap(s2..s4)")
    assert app.links("cancelled") == [(1, 2)]
    app.click(app.canvas, app.link(1, 2))
    assert "s1–s2 is cancelled. They share blocks 1 and 2" in app.texts
    app.open_tab("Facts")
    assert "f = 3 at 1111" in app.texts
    app.push("Show the optimum")
    app.click(app.canvas, app.variable(4))
    assert "f = 0" in app.texts.splitlines()
    assert app.canvas.frame().outlines[0].labels[2] == "trap3 = 0"


def test_an_empty_canvas_has_no_facts(launch):
    app = design(launch, "trap(s1..s4)")
    app.open_tab("Facts")
    app.press("Ctrl+N")
    assert "its facts appear here" in app.texts
    assert "Optimum" not in app.texts
    app.press("I")
    app.click(app.canvas)
    assert "f = 4 at 1111" in app.texts
    assert "its facts appear here" not in app.texts


def test_facts_say_what_is_hard_and_select_the_deceptive_blocks(launch):
    app = design(launch, "trap(s1..s4) + onemax(s5 s6) + trap(s7..s9)")
    app.open_tab("Facts")
    for text in "4 (counted exactly)", "16% reach the optimum", "2 of 3 blocks, namely 1 and 3":
        assert text in app.texts
    app.push("Select the deceptive")
    assert "2 blocks are selected" in app.texts
    assert app.canvas.frame().selected == {0, 1, 2, 3, 6, 7, 8}


def test_names_stay_text_and_can_be_found(launch):
    app = design(launch, "C4_100")
    app.press("]")
    app.answer(typing("<b>x</b>"))
    app.press("F2", "Esc", "0")
    app.answer(typing("<B>"))
    app.press("Ctrl+F", "F", "}")
    assert "<b>x</b> and s2 are selected" in app.texts
    assert len(app.links("true")) == 9
    assert app.canvas.picture().area.contains(QPointF(app.variable(1)))


def test_the_command_search_runs_a_command(launch):
    app = design(launch, "figure-5")
    app.answer(typing("add variable"))
    app.press("Ctrl+K")
    assert app.problem.variables == 7


def test_hundreds_of_random_edits_round_trip_and_undo(launch):
    app, rng = design(launch, "C4_5"), random.Random(1)
    first, actions = app.session.document, app.window.commands.actions
    names = [
        "add-variable",
        "make-block",
        "make-block",
        "merge",
        "split",
        "delete",
        "duplicate",
        "join",
        "leave",
        "pin",
        "align-row",
        "nudge-Up",
        "cut",
        "paste",
    ]
    while app.session.history.count() < 300:
        variables = range(app.problem.variables)
        app.session.select(frozenset(rng.sample(variables, min(rng.randint(1, 4), len(variables)))))
        app.session.new_function = rng.choice(["trap", "parity", "deceptive"])
        if app.problem.blocks and rng.random() < 0.3:
            app.session.select_blocks(frozenset({rng.randrange(len(app.problem.blocks))}))
            app.design.blocks.editor.random.click()
        actions[rng.choice(names)].trigger()
        document = app.session.document
        assert parse_document(format_document(document, Path()), Path()) == document
        assert parse_formula(format_formula(document.problem)) == document.problem
    while app.session.history.canUndo():
        actions["undo"].trigger()
    assert app.session.document == first
