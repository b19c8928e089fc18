import time
from pathlib import Path

import pytest

import linkviz
from linkviz.document.model import Document
from linkviz.formats.sources import Reading, open_source
from linkviz.gui.widgets.formula_summary import family_of, summaries
from linkviz.problem.block import Block
from linkviz.problem.edits import renamed
from linkviz.problem.model import Problem
from tests.support.pixels import Shot

_MARKS = {"base": "", "subscript": "_", "superscript": "^"}


def shown(app):
    line = app.window.formula.line.typeset
    return line and "".join(_MARKS[piece.level] + piece.text for piece in line if piece.text)


def test_a_short_formula_is_typeset_whole_until_it_is_edited(launch):
    app = launch()
    whole = "trap_4(s_1, s_2, s_3, s_4) + trap_4(s_3, s_4, s_5, s_6)"
    assert shown(app) == whole
    app.press("Ctrl+L")
    assert shown(app) is None
    app.press("Escape")
    assert shown(app) == whole
    app.enter(app.window.formula.line, "f(s1..s4) = -2 nith(s1 ~s2)")
    assert shown(app) == "f(s_1, …, s_4) = −2·nith_2(s_1, ¬s_2)"
    app.enter(app.window.formula.line, "tra(")
    app.click(app.canvas)
    assert shown(app) is None


def test_a_family_is_named_only_while_the_problem_is_that(launch):
    app = launch("C4_50")
    assert shown(app).startswith("C4_50  =  trap_4(s_1, s_2, s_3, s_4) + ")
    app.enter(app.window.formula.line, app.formula + " + s1")
    assert shown(app).startswith("trap_4(s_1, s_2, s_3, s_4) + ")
    assert shown(app).endswith(" more … + s_1")
    app.press("Ctrl+Z")
    assert shown(app).startswith("C4_50")


def test_a_title_is_not_believed():
    assert not family_of(Document(linkviz.load("C4_6"), title="C4_5"))
    assert not family_of(open_source("C4_3000", Reading(flip=True)).document)
    assert family_of(open_source("torus(20, 20)").document) == "torus(20, 20)"


def test_a_file_is_named_only_while_the_problem_is_that(launch):
    clauses = "".join(f"{n} -{n + 1} 0\n" for n in range(1, 31))
    Path("a&b.cnf").write_text(f"p cnf 31 30\n{clauses}")
    app = launch("a&b.cnf")
    assert shown(app) == "30 clauses from a&b.cnf"
    app.enter(app.window.formula.line, app.formula + " + s1")
    assert "cnf" not in shown(app)
    app.press("Ctrl+Z")
    assert shown(app) == "30 clauses from a&b.cnf"


@pytest.mark.parametrize("is_dark", [False, True])
def test_it_never_reaches_the_edge_and_names_are_plain_text(launch, is_dark):

    app = launch(Document(renamed(linkviz.load("C4_10"), 0, "<b>x")))
    app.press(*["Ctrl+T"] * is_dark)
    theme, line = app.session.theme, app.window.formula.line
    assert theme.is_dark == is_dark
    assert shown(app).startswith("trap_4(<b>x, s_2")
    for width in range(130, 900, 70):
        line.setFixedWidth(width)
        shot = Shot.of_widget(line)
        assert shot.is_marked(shot.area.adjusted(5, 5, -5, -5), theme.paper)
        assert not shot.is_marked(shot.area.adjusted(width - 4, 8, -2, -8), theme.paper)
        assert shown(app).endswith((")", "10 blocks"))


def test_it_takes_no_longer_for_the_most_blocks():
    problem = Problem(2, (Block((0, 1)),) * 250_000)
    started = time.process_time()
    lines = list(summaries(problem))
    assert time.process_time() - started < 0.05
    assert "… 249,996 more …" in [piece.text for piece in lines[0]]
