"""From a black box to a formula, in the window."""

import linkviz
from linkviz.document.model import Document
from linkviz.draw.export.files import to_image
from tests.gui.conftest import drive
from tests.gui.test_stage_type import words_in
from tests.support.pixels import texts_of


def test_a_black_box_is_learned_step_by_step_and_opens_in_design(launch, windows):
    problem = linkviz.load("chain(trap4, 3, mask=true)")
    document = Document(linkviz.Problem.from_callable(problem.evaluate, 10, batched=True))
    app = launch(document.with_settings(document.settings_for("learn")))
    app.press("Home", "Right")
    scope = app.detect.outcome.run.discoveries[0].scope
    assert "leaves " + "·".join(f"s{variable + 1}" for variable in scope) in app.sentence
    assert [hull.number for hull in app.canvas.picture().hulls[-1]] == [0]
    app.press("End")
    assert list(app.canvas.picture().frame.outlines[0].labels) == ["trap4"] * 3
    [formula] = app.detect.panels["learning"].figures().values()
    assert sum("trap4(" in text for text in texts_of(formula)) == 3
    app.push("Open in Design")
    design = drive(windows.open_ones[-1])
    design.settle()
    assert design.problem.blocks == problem.blocks
    assert design.workspace.view == "facts"


def test_each_step_is_pictured_and_adds_to_the_canvas(launch):
    problem = linkviz.load("separate(trap3, 2, mask=true)")
    document = Document(linkviz.Problem.from_callable(problem.evaluate, 6, batched=True))
    app = launch(document.with_settings(document.settings_for("learn")))
    assert app.workspace.view == "learning"
    app.press("Home")
    panel, run, pictures = app.detect.panels["learning"], app.detect.outcome.run, []
    assert not panel.figures()
    for _ in range(run.steps - 1):
        app.press("Right")
        [figure] = panel.figures().values()
        pictures.append(bytes(to_image(figure, (500, 400)).constBits()))
        outlined = list(map(set, app.canvas.picture().frame.outlines[0].members))
        found = [step.scope for step in run.discoveries[: len(pictures)]]
        assert all(any(block.issuperset(scope) for block in outlined) for scope in found)
        assert all(tuple(sorted(block)) in found for block in outlined)
    assert len(set(pictures)) == run.steps - 1 > 1


def test_long_numbers_and_tables_leave_a_learned_block_its_variables(launch):
    values = ", ".join(str(number**0.5) for number in (0, 7, 2, 11, 3, 29, 5, 13))
    app = launch(f"table3[{values}](s1 s2 s3) + 1.23456789*s4", method="learn")
    app.press("End", "Right")
    words = " ".join(words_in(app.detect.panels["learning"]))
    assert "table3[…](s1 s2 s3)" in words
    assert "1.234…·s4" in words


def test_choosing_it_brings_its_panel_to_the_front(launch):
    app = launch("C4_10")
    app.press("W")
    app.choose(app.detect.controls.method, "learn")
    assert "The learned formula" in words_in(app.detect.tabs.currentWidget())
