import json
from pathlib import Path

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
    scenes = json.loads(Path("mine.linkviz").read_text())["scenes"]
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
