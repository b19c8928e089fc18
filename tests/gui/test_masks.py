"""Moving the optimum, and masked comparisons, in the window."""

import linkviz


def test_moving_the_optimum_is_one_step_to_undo(launch):
    app = launch("C4_5")
    app.press("Shift+M")
    assert app.problem == linkviz.load("C4_5", mask=True)
    assert app.session.document.title == "C4_5, masked"
    app.press("Ctrl+Z")
    assert app.problem == linkviz.load("C4_5")


def test_masked_and_plain_rows_of_a_comparison_are_told_apart(launch):
    app = launch("separate(trap3, 2)")
    app.press("Shift+C")
    table = app.detect.compare.table

    def titles():
        return [table.cells(row)[0] for row in range(table.model().rowCount())]

    assert titles()[:2] == ["▸ ILI", "Masked: ILI"]
    assert all(title.startswith("Masked: ") for title in titles()[1:])
    assert "Masked rows ran with the optimum moved" in app.texts
    app.click(app.detect.compare.masks)
    app.push("Run all methods")
    assert {"Masked: LINC", "LINC"} <= set(titles())
    app.press("Shift+M")
    assert not app.detect.compare.masks.isVisible()
    assert "Masked rows" not in app.texts


def test_hardness_is_swept_with_only_its_own_controls_and_reopens(launch):
    app = launch("separate(trap3, 3)")
    app.window.workspaces.switch_to("experiments")
    workspace = app.workspace
    form = workspace.form
    assert not form.masks.isVisible()
    assert not form.budget.isVisible()
    app.choose(form.question, "hardness")
    assert form.masks.isVisible()
    assert form.budget.isVisible()
    assert not form.cap.isVisible()
    app.push("Start")
    assert workspace.status.text() == "5 runs."
    chart = workspace.growth.chart()
    assert chart.y_label == "Median evaluations"
    assert chart.title.startswith("Masked")
    assert workspace.panels["success"].chart().curves[0].y.tolist() == [1]
    rows = sorted(workspace.results.rows)
    app.choose(form.source, "figure-7a")
    workspace.open_results(workspace.results.path)
    assert sorted(workspace.results.rows) == rows
    assert form.is_hardness
