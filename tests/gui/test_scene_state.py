import json
from pathlib import Path

from PySide6.QtCore import QPoint

from linkviz.formats.sources import open_source
from tests.support.driver import naming_file
from tests.support.published import FIXTURES


def shown_choices(app):
    panel = app.optima.heatmaps
    return [panel.choices["show"].key, panel.sorting.key, panel.choices["outlines"].key]


def test_a_view_s_state_comes_from_an_old_file_is_saved_as_data_and_comes_back(launch):
    app = launch(open_source(FIXTURES / "released/version-1/lesson-with-optima.linkviz").document)
    app.press("PgDown")
    assert app.sentence.startswith("Optima 1 and 5 differ in s4, s5 and s6")
    app.enter(app.optima.search.pair, "2 3")
    app.press("Ctrl+Shift+A")
    app.open_tab("Heatmaps")
    app.choose(app.optima.heatmaps.choices["show"], "phi")
    app.choose(app.optima.heatmaps.sorting, "found")
    app.press("Ctrl+Shift+A")
    app.answer(naming_file(Path("mine.linkviz").resolve()))
    app.press("Ctrl+S")
    scenes = json.loads(Path("mine.linkviz").read_text("utf-8"))["scenes"]
    assert [(scene["view"], scene["state"]) for scene in scenes[2:4]] == [
        ("search", {"optima": [2, 3]}),
        ("heatmaps", {"show": "phi", "order": "found"}),
    ]

    app = launch(open_source("mine.linkviz").document)
    app.press("PgDown", "PgDown")
    assert app.sentence.startswith("Optima 2 and 3 differ in s7, s8, s9, s10, s11 and s12")
    assert app.optima.search.pair.text() == "2 3"
    app.press("PgDown")
    assert shown_choices(app) == ["phi", "found", "none"]
    assert app.optima.heatmaps.board.maps.measures.show == "phi"
    app.press("PgDown")
    assert shown_choices(app) == ["similarity", "index", "none"]


def saved(app, name="mine.linkviz"):
    app.answer(naming_file(Path(name).resolve()))
    app.press("Ctrl+S")
    return open_source(name).document


def test_a_typed_string_comes_back_with_its_shares_and_goes_with_the_next_scene(launch):
    app = launch("separate(trap3, 2)")
    app.press("Ctrl+1")
    app.enter(app.design.bits, "111 000")
    app.press("Ctrl+Shift+A")
    app.push("Clear")
    app.press("Ctrl+Shift+A")

    app = launch(saved(app))
    assert app.design.bits.text() == "111000"
    assert app.design.shares.tolist() == [3, 2]
    assert "f = 5" in app.texts
    app.press("PgDown")
    assert app.design.string is None


def run_experiment(app, trials):
    app.press("Ctrl+4")
    app.choose(app.experiments.form.source, "current")
    app.enter(app.experiments.form.trials, str(trials))
    app.push("Start")
    return sorted(app.experiments.results.rows)


def test_results_are_saved_once_come_back_uncomputed_and_spare_the_user_s_own(launch):
    app = launch("separate(trap3, 2)")
    rows = run_experiment(app, 3)
    app.click(app.experiments.growth.log_y, QPoint(8, 8))
    app.press("Ctrl+Shift+A")
    app.open_tab("One bisection")
    app.press("Ctrl+Shift+A")
    document = saved(app)
    assert len(json.loads(Path("mine.linkviz").read_text("utf-8"))["experiments"]) == 1

    app = launch(document)
    assert sorted(app.experiments.results.rows) == rows
    assert app.experiments.growth.view.chart.log_y
    assert not app.session.workers["experiments"]._child

    own = run_experiment(app, 2)
    app.press("PgDown")
    assert len(app.experiments.results.rows) == 3
    app.push("My experiment")
    assert sorted(app.experiments.results.rows) == own
    assert app.experiments.form.trials.value() == 2


def test_compare_fits_beside_the_list_of_scenes(launch):
    app = launch("C4_3", population=40)
    app.press("F4", "Shift+C")
    chart = app.detect.compare._chart
    chart.grab()
    assert chart.plotItem.geometry().width() <= chart.width()
    assert app.detect.compare.table.columnWidth(0) > 130
    assert app.window.size().toTuple() == (1280, 720)
