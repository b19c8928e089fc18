from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QScrollArea

from linkviz.draw.figures.pattern_plot import bar_columns
from linkviz.gui.workspaces.why.cards import PatternPlot

TORUS = "torus(12, 12)"


def click_bar(app, name, number):
    plots = app.workspace.why.findChildren(PatternPlot)
    plot = next(plot for plot in plots if plot.isVisible() and plot.pattern.name == name)
    bar = plot.pattern.bars[number]
    app.click(plot, bar_columns(plot.pattern, plot.area)[number].center().toPoint())
    return bar


def fits(why):
    area = why.findChild(QScrollArea)
    return not area.verticalScrollBar().maximum() and area.widget().width() <= area.width()


def test_from_the_summary_down_to_a_node_and_back(launch):
    app = launch(TORUS, population=100)
    why, session = app.detect.why, app.session
    why.show_tree = partial(app.detect.show_view, "tree")
    app.press("W")
    assert "gather on low-numbered variables" in app.texts
    assert "nodes of few strings" in app.texts
    assert app.button("Use ")
    assert fits(why)
    assert not why.links.isVisible()

    click_bar(app, "ties", 0)
    assert session.selection.variables == set(range(18))
    counts = [links for _, links in why.variables.ranked]
    assert counts == sorted(counts, reverse=True)
    worst = why.variables.ranked[0][0]
    app.pick_row(why.variables, 0)
    assert session.selection.variables == {worst}
    assert f"s{worst + 1} has 4 true partners, and {counts[0]} spurious links" in app.texts

    app.pick_row(why.links, 2)
    finding = why.links.findings[2]
    assert session.selection.link == finding.link
    assert finding.text in app.texts
    assert fits(why)
    app.push("Show in the tree")
    assert (app.detect.view, app.detect.inspector.node) == ("tree", finding.node)

    app.press("W")
    app.push("s1 to s18")
    assert why.variables.isVisible()
    assert app.detect.playhead.is_at_end
    app.push("Summary")
    assert not session.selection.variables
    assert "Most errors:" in app.texts


def test_a_bar_of_nodes_narrows_the_lists_until_the_run_changes(launch):
    app = launch(TORUS, population=100)
    why = app.detect.why
    app.press("W")
    bar = click_bar(app, "small-nodes", 0)
    assert sum(links for _, links in why.variables.ranked) == 2 * len(bar.links)
    app.pick_row(why.variables, 0)
    sizes = {int(finding.brief.split()[-2]) for finding in why.links.findings}
    assert {size // int(bar.label) for size in sizes} == {1}
    app.press("R")
    assert why.place.group is None


def test_a_selection_made_elsewhere_leads_to_its_level(launch):
    app = launch("C4_10", population=200)
    why = app.detect.why
    app.press("W", "N")
    assert why.links.findings[why.links.selected_rows()[0]].link == app.session.selection.link
    app.session.select(frozenset({3}))
    assert "s4 has 5 true partners" in app.texts
    app.session.select(frozenset({3, 4}))
    assert {variable for variable, _ in why.variables.ranked} == {3, 4}
    app.session.select(link=(0, 1))
    assert "s1–s2 was found, and is true." in app.texts
    app.session.select()
    assert "Most errors:" in app.texts


def test_a_handful_of_errors_is_listed_at_once(launch):
    app = launch("C4_10", population=400)
    app.press("W")
    assert len(app.detect.why.links.findings) == 2
    app.pick_row(app.detect.why.links, 1)
    assert "was chosen at a node" in app.texts


def test_the_summary_does_not_wait_for_the_remedies(launch):
    app = launch("C4_10", population=200)
    runner, seen = app.detect.runner, []
    app.press("W")
    runner.explained.connect(lambda: seen.append((app.texts, bool(runner.explanation.remedies))))
    app.press("R")
    assert [has_remedy for _, has_remedy in seen] == [False, True]
    assert "small-sample:" in seen[0][0]
    assert "No remedy" not in seen[0][0]


def test_a_user_s_detector_that_links_partners_of_partners(launch):
    Path("mine.py").write_text(
        "def detect(f, rng):\n    return [(i, (i + k) % 30) for i in range(30) for k in (1, 2)]"
    )
    app = launch("circle(trap2, 30, overlap=1)", "mine.py:detect")
    app.press("W")
    assert "favour variables two links apart" in app.texts
    click_bar(app, "two-apart", 0)
    assert "Pairs 2 links apart: 30 spurious links" in app.texts


def test_two_runs_as_their_difference(launch, monkeypatch):
    app = launch("C4_10", population=400)
    compare, shown = app.detect.compare, []
    app.press("C")
    app.session.configure("More", replace(app.detect.runner.settings, population=800))
    app.settle()
    monkeypatch.setattr(
        "linkviz.draw.figures.comparison.write_wrapped", lambda _, __, text, ___: shown.append(text)
    )
    app.open_tab("Compare")
    app.choose(compare.shown, "difference")
    app.pick_row(compare.table, 1)
    compare.graphs.grab()
    assert shown[-1] == (
        "Against ILI with 400 strings, ILI with 800 strings avoids 2 spurious links."
    )
