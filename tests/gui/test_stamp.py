import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

import linkviz
from linkviz.document.model import Document
from linkviz.draw.primitives.theme import SMALL
from tests.support.driver import LEFT, typing


def design(launch, source):
    app = launch(source)
    app.press("Ctrl+1")
    return app


def type_in_dialog(app, text):
    QTest.keyClicks(app.design.repeating.focusWidget(), text)
    app.settle()


def enter_in_dialog(app):
    QTest.keyClick(app.design.repeating.focusWidget(), Qt.Key.Key_Return)
    app.settle()


def right_of(app, one, other):
    """Where a square stamp has those two variables under its left corners."""
    half_a_side = round(55 * app.session.camera.zoom)
    return (app.variable(one) + app.variable(other)) / 2 + QPoint(half_a_side, 0)


def test_a_circle_of_eight_with_a_tail_of_four_takes_thirteen_gestures(launch):
    app = design(launch, Document())
    dialog, function = app.design.repeating, app.design.function

    def pick_nith():
        at = function.view().visualRect(function.model().index(function.findData("nith"), 0))
        QTest.mouseMove(function.view().viewport(), at.center())
        QTest.mouseClick(function.view().viewport(), LEFT, pos=at.center(), delay=450)

    gestures = [
        lambda: app.press("I"),
        lambda: app.click(app.canvas),
        lambda: app.press("Shift+D"),
        lambda: type_in_dialog(app, "8"),
        lambda: QTest.mouseClick(dialog.circle, LEFT, pos=QPoint(8, dialog.circle.height() // 2)),
        lambda: enter_in_dialog(app),
        lambda: app.click(function),
        pick_nith,
        lambda: app.press("I"),
        lambda: app.click(app.canvas, right_of(app, 5, 7)),
        lambda: app.press("Shift+D"),
        lambda: type_in_dialog(app, "4"),
        lambda: enter_in_dialog(app),
    ]
    for gesture in gestures:
        gesture()
    assert len(gestures) == 13
    assert app.problem.blocks[:8] == linkviz.load("C4_8").blocks
    tail = "nith4(s5 s7 s17 s18) + nith4(s17..s20) + nith4(s19..s22) + nith4(s21..s24)"
    assert app.problem.blocks[8:] == linkviz.load(tail).blocks
    points = app.canvas.picture().points
    gaps = np.linalg.norm(points[:, None] - points, axis=2)[np.triu_indices(24, 1)]
    assert gaps.min() > 2.5 * app.canvas.picture().radius
    app.press("Esc", "\\")
    app.answer(typing("the first of the ring"))
    app.press("F2")
    assert 0 in app.canvas.picture().label_places(0, SMALL)
    app.press("Ctrl+Z", "Ctrl+Z")
    assert len(app.problem.blocks) == 9


def test_the_ghost_follows_the_pointer_turns_and_is_put_down(launch):
    app = design(launch, "trap(s1..s4)")
    app.push("Stamp")
    plain = app.canvas.grab().toImage()
    place = right_of(app, 2, 3)
    QTest.mouseMove(app.canvas, place)
    assert app.canvas.grab().toImage() != plain
    app.double_click(app.canvas, place)
    assert app.formula == "trap4(s1 s2 s3 s4) + trap4(s2 s3 s5 s6)"
    assert "Block 2" in app.texts.splitlines()
    app.click(app.canvas, (app.variable(2) + app.variable(6)) / 2)
    assert "That block is there already." in app.texts
    app.press("Shift+I")
    app.click(app.canvas, app.variable(1) - QPoint(0, round(78 * app.session.camera.zoom)))
    assert app.formula.endswith("trap4(s1 s7 s8 s9)")
    app.press("Esc")
    assert not app.button("Stamp").isChecked()
    app.click(app.canvas, QPoint(30, 30))
    assert len(app.problem.blocks) == 3
    app.press("I", "Ctrl+2", "Ctrl+1")
    assert not app.button("Stamp").isChecked()


def test_a_repetition_that_cannot_be_says_why_and_changes_nothing(launch):
    app = design(launch, "trap(s1..s4) + trap(s5 s6)")
    app.press("\\", "Shift+D")
    dialog = app.design.repeating
    assert "14 variables · 6 blocks" in app.texts
    dialog.exits.selectAll()
    QTest.keyClicks(dialog.exits, "s4 s5")
    app.settle()
    assert not dialog.confirm.isEnabled()
    QTest.keyClick(dialog.exits, Qt.Key.Key_Escape)
    assert not dialog.isVisible()
    assert not app.session.history.count()


def test_names_reach_the_canvas_the_table_the_formula_and_sentences(launch):
    app = design(launch, "C4_8")
    app.press("\\")
    app.answer(typing("<b>core & more"))
    app.press("F2")
    app.click(app.canvas, app.variable(1))
    app.answer(typing("s3"))
    app.press("F2")
    table = app.design.blocks.table
    assert table.cells(0)[:3] == ["<b>core & more", "trap", '"s3" s2 s3 s4']
    assert app.canvas.picture().frame.outlines[0].labels[0] == "<b>core & more"
    assert 0 in app.canvas.picture().label_places(0, SMALL)
    app.click(app.canvas, app.link(1, 3))
    assert "from block “<b>core & more”." in app.texts
    assert app.formula.startswith('trap4("s3" s2 s3 s4) as "<b>core & more" + ')
    app.enter(app.window.formula.line, "2*" + app.formula)
    assert table.cells(0)[:4] == ["<b>core & more", "trap", '"s3" s2 s3 s4', "2"]
    table.model().setData(table.model().index(1, 2), '~"s3" s3')
    table.model().setData(table.model().index(1, 0), "arm")
    app.settle()
    assert '+ trap2(~"s3" s3) as "arm" +' in app.formula
