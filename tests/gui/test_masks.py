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
