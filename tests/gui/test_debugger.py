import os
from pathlib import Path

from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication

from linkviz.formats.document_file import save_document
from linkviz.formats.sources import Reading, open_source
from tests.support.driver import Driver, pressing, wait_until


def test_one_click_gives_the_reason_and_one_more_the_fix(launch):
    app = launch("C4_10", population=400)
    i, j = app.links("spurious")[0]
    app.click(app.canvas, app.link(i, j))
    assert app.sentence.startswith(f"s{i}–s{j} is spurious.")
    assert "was chosen at a node with only" in app.sentence
    detect = app.detect
    picked = next(
        node for node in detect.tree.tree.drawing().nodes if node.number == detect.inspector.node
    )
    assert picked.kind == "wrong"
    app.push("Use ")
    assert app.links("spurious") == []
    assert "The structure is exact." in app.sentence


def test_a_picked_node_filters_the_table_and_nodes_fold(launch):
    app = launch()
    app.press("Right")
    tree = app.detect.tree.tree
    nodes, point = tree.drawing().nodes, QPointF(*tree.picture().points[1]).toPoint()
    app.double_click(tree, point)
    assert len(tree.drawing().nodes) < len(nodes)
    app.open_tab("Strings")
    assert f"Only the {nodes[1].strings} strings of the picked node" in app.texts
    assert not app.detect.strings.table.strings[app.detect.strings.table.rows, 0].any()


def test_next_mistake_the_why_panel_and_a_witness_search(launch):
    app = launch("separate(parity3, 3)")
    assert "did not settle" in app.sentence
    app.press("N")
    assert "no true partner of" in app.sentence
    assert app.button("Switch to probing")
    app.press("T")
    assert "no-gain: 27 links" in app.texts
    assert "has no witness" in app.texts
    app.press("Shift+W")
    assert "9 of 9 links · 0 spurious" in app.texts


def test_hunt_open_a_seed_and_shrink(launch, windows):
    app = launch("C4_10", population=500)
    app.press("H")
    hunt = app.detect.hunt
    assert f"{len(hunt.hunt.failing)} of 100 seeds fail" in app.texts
    assert app.links("sometimes")
    app.pick_row(hunt.table, 2)
    assert app.detect.settings.fields["seed"].text() == str(hunt.hunt.failing[2])
    assert "small-sample:" in app.texts
    app.press("K")
    small = Driver(windows.open_ones[1])
    small.settle()
    assert small.problem.variables < 20
    assert "small-sample:" in small.texts


def test_the_slider_melts_spurious_links_in_one_undo_step(launch):
    app = launch("C4_10", population=128)
    counts, slider = [], app.detect.settings.slider
    for _ in range(4):
        counts.append(len(app.links("spurious")))
        slider.setValue(slider.value() + 8)
        app.settle()
    assert counts == sorted(counts, reverse=True)
    assert counts[0] > 0 == counts[-1]
    assert app.session.history.count() == 1


def test_every_method_steps_and_compares(launch):
    app = launch()
    for method, says in (
        ("ili-original", "are removed"),
        ("linc", "Pair by pair"),
        ("probe", "Halving"),
    ):
        app.choose(app.detect.controls.method, method)
        app.press("Home", "Right")
        assert says in app.sentence
        app.window.grab()
    app.press("Shift+C")
    table = app.detect.compare.table
    assert {table.cells(row)[0].lstrip("▸ ") for row in range(table.model().rowCount())} >= {
        "Masked: ILI",
        "Masked: LINC",
        "Masked: LLLC",
    }


def test_a_document_s_code_waits_for_consent_and_its_crash_costs_nothing(launch):
    code = "import os\nopen('ran', 'w').close()\ndef f(x):\n    return x[0] * x[1] + x[2]"
    Path("f.py").write_text(code)
    save_document(open_source("f.py:f", Reading(variables=3)).document, Path("box.linkviz"))
    app = launch("box.linkviz")
    assert not Path("ran").exists()
    app.answer(pressing("Run the code"))
    app.push("Review the code")
    app.press("End", "W")
    assert "Witnesses confirm 1 of them" in app.texts

    Path("f.py").write_text(code.replace("return", "return os._exit(1) or"))
    app = launch("box.linkviz")
    app.answer(pressing("Run the code"))
    app.push("Review the code")
    assert "ended its process on the string" in app.texts


def test_the_window_outlives_its_worker(launch):
    app = launch()
    os.kill(app.session.workers["detect"].warm_up()._process.pid, 9)
    wait_until(lambda: not app.session.workers["detect"]._child)
    app.press("R", "End")
    assert app.sentence.startswith("Flipping s6")


def test_an_unexpected_error_shows_its_details(launch, windows):
    app = launch()
    windows.report_error(KeyError, KeyError("the details"), None)
    dialog = QApplication.activeModalWidget()
    pressing("Copy")(dialog)
    assert "the details" in QApplication.clipboard().text()
    assert app.window.isVisible()


def test_compare_shows_a_run_s_cost_apart_from_the_search(launch):
    app = launch("separate(trap4, 5)", "ili-original")
    app.open_tab("Compare")
    _, size, cost, search, *_ = app.detect.compare.table.cells(0)
    assert cost == f"{6 * int(size.replace(',', '')):,}"
    assert int(search.replace(",", "")) > int(cost.replace(",", ""))


def test_why_explains_a_black_box_against_its_expected_blocks(launch):
    Path("f.py").write_text("def f(x):\n    return x[0] * x[1] + x[2] * x[3] + x[4] + x[5]")
    document = open_source("f.py:f", Reading(variables=6)).document
    app = launch(document)
    app.enter(app.window.formula.line, "trap(s1 s2) + trap(s5 s6)")
    app.press("End", "W")
    assert "1 of the 2 expected links, and also 1 unexpected link" in app.texts
    assert "not-expected: 1 link" in app.texts
    assert "only-expected: 1 link" in app.texts
    assert app.links("unexpected") == [(3, 4)]
    assert "true structure" not in app.texts
