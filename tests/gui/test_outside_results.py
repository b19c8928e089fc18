"""Other programs' results, weights, generations and sign links in the window."""

from pathlib import Path

import numpy as np
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import linkviz
from linkviz.document.model import Document
from linkviz.draw.primitives.theme import LIGHT
from tests.analysis.test_weights import SHUFFLED, noisy_weights
from tests.support.driver import LEFT, NO_KEYS, pressing, reading
from tests.support.pixels import Shot
from tests.support.traps import evolve, generations_csv, hidden_traps


def drop(app, name):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(Path(name).resolve())])
    how = Qt.DropAction.CopyAction, data, LEFT, NO_KEYS
    QApplication.sendEvent(app.window, QDragEnterEvent(QPoint(400, 300), *how))
    QApplication.sendEvent(app.window, QDropEvent(QPointF(400, 300), *how))
    app.settle()


def test_drop_weights_move_the_threshold_and_click_a_wrong_link(launch):
    app = launch(SHUFFLED)
    weights = noisy_weights(app.problem, 1)
    np.savetxt("mine.csv", weights, delimiter=",")
    drop(app, "mine.csv")
    app.open_tab("Weights")
    panel = app.detect.weights
    assert (
        f"Average precision {linkviz.score(app.problem, weights).average_precision:.3f}"
        in app.texts
    )
    assert Shot.of_widget(panel.histogram).has(LIGHT.wrong)
    assert Shot.of_widget(panel.curve).has(LIGHT.accent)

    def drawn():
        return sorted(app.links("found") + app.links("spurious"))

    slider, before = panel.slider, drawn()
    knob = QPoint(round(slider.width() * slider.value() / slider.maximum()), slider.height() // 2)
    QTest.mousePress(slider, LEFT, NO_KEYS, knob)
    QTest.mouseMove(slider, knob - QPoint(40, 0))
    while_sliding = drawn()
    assert len(while_sliding) > len(before)
    QTest.mouseRelease(slider, LEFT, NO_KEYS, knob - QPoint(40, 0))
    app.settle()
    wanted = np.argwhere(np.triu(weights >= app.session.document.run.threshold, 1)) + 1
    assert drawn() == while_sliding == list(map(tuple, wanted.tolist()))

    app.click(app.canvas, app.link(*app.links("spurious")[0]))
    assert f"weighs {weights[app.session.selection.link]:.3g}" in app.sentence
    app.choose(app.detect.controls.method, "ili")
    app.choose(app.detect.controls.method, "found")
    assert drawn() == before


def test_a_list_of_links_may_be_a_result_or_a_problem_and_may_be_pasted(launch):
    app, asked = launch("C4_5"), []
    Path("links.csv").write_text("source,target\n1,2\n3,9\n")
    app.answer(pressing("Lay it over"), reading(asked, "from 1"))
    drop(app, "links.csv")
    assert "more than one way" in asked[0]
    assert (app.links("found"), app.links("spurious")) == ([(1, 2)], [(3, 9)])
    QApplication.clipboard().setText("s1,s3\ns4,s10\n")
    app.press("Ctrl+V")
    assert (app.links("found"), app.links("spurious")) == ([(1, 3)], [(4, 10)])


def test_a_result_of_another_size_is_refused_or_shown_alone(launch):
    app, asked = launch("C4_5"), []
    np.save("w.npy", noisy_weights(linkviz.load(SHUFFLED), 1))
    app.answer(reading(asked, "Show it alone"))
    drop(app, "w.npy")
    assert "20" in asked[0] and "10" in asked[0]
    assert app.problem.variables == 20
    assert len(app.links("found")) > 40


def test_generations_become_the_timeline(launch):
    problem = hidden_traps(2, blocks=5, order=4)
    app = launch(Document(problem))
    Path("ga.csv").write_text(generations_csv(evolve(problem, generations=30)))
    drop(app, "ga.csv")
    app.open_tab("Dendrogram")
    app.press("Home", "Right")
    first = Shot.of_widget(app.detect.panels["dendrogram"]).pixels
    assert app.sentence.startswith("Generation 0 has 0 links")
    app.press(*["Right"] * 5)
    assert len(app.links("known") + app.links("new")) == 30
    assert (Shot.of_widget(app.detect.panels["dendrogram"]).pixels != first).mean() > 0.01
    app.press("End", "Left")
    assert "Converged: 20 bits" in app.sentence
    assert app.canvas.picture().frame.converged.all()
    app.open_tab("Generations")
    assert max(row.fill for row in app.detect.panels["generations"].rows) == 1


def test_why_explains_the_generation_in_view(launch):
    problem = hidden_traps(2, blocks=5, order=4)
    app = launch(Document(problem))
    Path("ga.csv").write_text(generations_csv(evolve(problem, generations=30)))
    drop(app, "ga.csv")
    assert app.sentence.startswith("Generation 29 has 0 of the 30")
    assert " was exact." in app.sentence
    app.open_tab("Why?")
    assert "constant-bit" in app.texts
    app.press("Home", "Right")
    assert "Generation 0 has 0 of the 30" in app.texts
    assert "split" in app.texts and "constant-bit" not in app.texts


def test_a_saved_result_with_a_threshold_opens_on_its_links(launch):
    app = launch(SHUFFLED)
    np.savetxt("mine.csv", noisy_weights(app.problem, 1), delimiter=",")
    drop(app, "mine.csv")
    app.open_tab("Weights")
    slider = app.detect.weights.slider
    knob = QPoint(round(slider.width() * slider.value() / slider.maximum()), slider.height() // 2)
    QTest.mousePress(slider, LEFT, NO_KEYS, knob)
    QTest.mouseMove(slider, knob + QPoint(20, 0))
    QTest.mouseRelease(slider, LEFT, NO_KEYS, knob + QPoint(20, 0))
    app.settle()
    shown = app.links("found")
    assert app.session.document.run.threshold and app.detect.playhead.count == 1
    assert launch(app.session.document).links("found") == shown != []


def test_the_linkage_tree_is_stepped_merge_by_merge(launch):
    app = launch("separate(trap4, blocks=3)", "linkage-tree")
    app.open_tab("Dendrogram")
    app.press("Home", "Right")
    assert "merge at a similarity of 1: 1 new link" in app.sentence
    assert len(app.links("new")) == 1
    assert Shot.of_widget(app.detect.panels["dendrogram"]).has(LIGHT.halo)
    app.press("End")
    assert "Every block is a node of the tree" in app.sentence


def test_a_squared_function_leads_to_dled_in_one_click(launch):
    traps = hidden_traps(1, blocks=3, order=4)
    box = linkviz.Problem.from_callable(lambda x: traps.evaluate(x) ** 2, 12, batched=True)
    document = Document(box)
    app = launch(document.with_settings(document.settings_for("probe")))
    app.press("End")
    assert "increasing transform" in app.sentence
    app.push("Switch to DLED")
    assert len(app.links("known") + app.links("new")) == 18


def test_a_tree_s_own_mistakes_are_not_taken_for_a_transform(launch):
    def majorities(strings):
        return (strings.reshape(len(strings), -1, 3).sum(axis=2) >= 2).sum(axis=1)

    box = linkviz.Problem.from_callable(majorities, 12, batched=True)
    result = linkviz.detect(box, population=2000, seed=1)
    assert len(result.links) > 55
    assert "linked" not in " ".join(result.notes)
    app = launch(Document(box))
    app.press("End")
    assert "transform" not in app.sentence
    app.push("Switch to probing")
    assert len(app.links("known") + app.links("new")) == 12


def test_design_marks_the_sign_links(launch):
    app = launch("trap(s1..s3) + 9*s4 + 9*s5 + parity(s4 s5)")
    app.press("Ctrl+1")
    app.click(app.design.signs, QPoint(8, app.design.signs.height() // 2))
    assert (app.links("sign"), app.links("true")) == ([(1, 2), (1, 3), (2, 3)], [(4, 5)])
