"""The bundled lessons, on stage: what a caption says must hold of the scene that is shown."""

import numpy as np
import pytest
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest

from linkviz.analysis.experiments.plan import Plan
from linkviz.analysis.experiments.presets import PRESETS
from linkviz.analysis.experiments.sweep import sweep
from linkviz.formats.sources import bundled, open_source

# By a scene's title: what is painted there, or what linkviz itself says of that moment.
FACTS = {
    "Overlap": ["11 links"],
    "Entropy": ["log₂(5/10) = 1"],
    "The gain of Wind": ["Gain(J, W) = 0\n"],
    "The gain of Outlook": ["Gain(J, O) = 0.27549"],
    "Sort by df": ["Classes here: 4"],
    "The tree names the partners": ["a tree that tests s2 and s3:"],
    "A needle in a haystack": ["Classes here: 3"],
    "A valley": ["Classes here: 2"],
    "…and loses the overlap": ["4 missed"],
    "Modified ILI removes nothing": [": 3 new links"],
    "A shared variable": [": 4 new links"],
    "A second chance": [": 1 new link"],
    "The whole structure": ["11 of 11 links · 0 spurious"],
    "Too few strings": ["11 spurious · 0 missed"],
    "A false link": ["s1–s6 is spurious", "only 16 strings"],
    "More strings": ["25 of 25 links · 0 spurious"],
    "Parity": ["25 spurious"],
    "Every link has a witness": ["Flipping s1 changes the df of s3"],
    "Probing is exact here": ["9 of 9 links · 0 spurious"],
    "A local optimum": ["brings f to 9. No flip gains any more"],  # of 12
    "Optima give blocks away": ["differ in s4, s5 and s6"],
    "Count the optima": ["Count(0,1)", "4 groups: exactly"],
    "Cut the dendrogram": ["8 groups: exactly"],
    "Groups that overlap": ["6 groups: exactly"],
    "One broken block": ["broke a solved block. f went from 13 to 6"],
    "Blocks that move whole": ["The mask cut no block"],
    "Any groups will not do": ["wrong linkage: 0 of 10", "true linkage: 10 of 10"],
    "Linkage can be learned": ["no linkage: 0 of 10", "Probing: 10 of 10"],
    "How many strings?": ["5 spurious"],
    "Figure 7(a)": ["50 bisections", "Required population"],
    "Every pair is linked": ["15 of 15 links"],
    "Sign links": ["6 of 6 links · 0 spurious"],
    "Then solve the formula": ["tree: 10 of 10 runs solved, in a median of 4,", "median of 1,"],
}


@pytest.fixture
def on_screen(monkeypatch):
    painted, draw_text = [], QPainter.drawText
    monkeypatch.setattr(
        QPainter, "drawText", lambda *given: (painted.append(given[-1]), draw_text(*given))
    )

    def read(app):
        painted.clear()
        app.window.grab()
        tally = app.workspace.timeline.tally.text() if app.workspace.timeline else ""
        return "\n".join([*painted, app.texts, app.workspace.line, tally])

    return read


@pytest.mark.parametrize("number", range(1, 10))
def test_a_clicker_alone_plays_a_lesson_whose_captions_hold(launch, on_screen, number):
    app = launch()
    app.press(f"Alt+{number}", "F5")
    lesson, size = app.window.lesson, app.window.size()
    for index, scene in enumerate(lesson.scenes):
        assert lesson.index == index
        shown = on_screen(app)
        assert [fact for fact in FACTS.get(scene.title, []) if fact not in shown] == [], shown[
            -400:
        ]
        assert scene.workspace == "words" or app.window.stage.caption.text().startswith(scene.title)
        assert app.window.size() == size
        for _ in range(20):
            if lesson.index == index:
                app.press("PgDown")
    assert not app.session.has_unsaved_work


def test_every_fact_is_of_some_scene():
    scenes = [scene for name in bundled("lessons") for scene in open_source(name).document.scenes]
    assert set(FACTS) <= {scene.title for scene in scenes}


def test_the_kept_measurements_are_those_that_a_sweep_gives():
    kept = next(s.experiment for s in open_source("lesson-8").document.scenes if s.experiment)
    plan = PRESETS["figure-7a"].plan(quick=True)
    (row,) = sweep(Plan(plan.subjects[:1], trials=1, protocol=plan.protocol), jobs=1)
    assert f"C4_5,10,ili,1,{row.population},{row.evaluations}," in kept.csv


def test_a_knob_answers_a_question_without_leaving_the_stage(launch):
    app = launch("lesson-8")
    app.press("F5", "PgDown")
    stage = app.window.stage
    assert list(stage.knobs.controls) == ["population", "seed"]
    assert not app.window.formula.isVisible()
    app.enter(stage.knobs.controls["population"], "900")
    assert "too few" not in stage.caption.text()
    assert app.links("spurious") == []
    assert np.size(app.links("found")) == 2 * 25
    app.press("Shift+K")
    assert app.window.formula.isVisible()
    app.choose(stage.knobs.controls["method"], "probe")
    assert app.session.document.run.method == "probe"
    app.press("PgDown")
    assert app.window.lesson.index == 2


def test_a_finished_race_that_is_to_be_played_starts_over(launch):
    app = launch("separate(trap5, blocks=4)", "probe")
    app.press("Ctrl+5")
    app.push("Add scene")
    QTest.keyClicks(app.window.focusWidget(), "Quick race")
    app.choose(app.window.scenes.advance, "play")
    app.press("F5")
    assert (app.window.stage.caption.text(), app.workspace.playhead.position) == ("Quick race", 0)
    app.press("Esc")
    assert app.window.scenes.isVisible()


def test_the_stage_shows_a_string_s_total_and_compare_s_rows(launch, on_screen):
    app = launch("figure-5")
    app.press("Shift+C", "F5")
    assert {"Missed", "LINC (masked)"} <= set(on_screen(app).splitlines())
    app.press("Esc", "Ctrl+1")
    app.enter(app.design.bits, "111100")
    app.press("F5")
    assert "f(111100) = 5" in on_screen(app)


def test_the_editor_chooses_views_knobs_and_what_the_clicker_does(launch):
    app = launch()
    app.push("Add scene")
    editor = app.window.scenes
    app.choose(editor.shows, "canvas")
    app.choose(editor.advance, "step")
    editor.knobs["seed"].trigger()
    app.push("Title")
    app.press("F5", "PgUp", "PgDown", "PgDown", "PgUp")
    assert app.links("new") == [(1, 2), (1, 3), (1, 4)]
    assert app.window.stage.caption.text().startswith("Flipping s1")
    assert list(app.window.stage.knobs.controls) == ["seed"]
    assert (app.canvas.isVisible(), app.workspace.tabs.isVisible()) == (True, False)
    app.press(*["PgDown"] * 7)
    assert app.window.lesson.index == 1
