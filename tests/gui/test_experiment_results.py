"""Experiments are never lost, and what is said of them is true."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from linkviz.analysis.experiments.plan import Plan, Protocol, Row, Subject, Verdict
from linkviz.document.experiment import Details
from linkviz.formats.sweep_file import SweepFile, read_sweep
from linkviz.gui.state.preferences import data_folder
from linkviz.gui.workspaces.experiments.archive import KeptExperiment, kept_results
from linkviz.problem.generators import generate_named
from linkviz.problem.model import Problem
from tests.support.driver import Driver, naming_file, pressing, typing, wait_until
from tests.support.killing import kill_after

SUBJECTS = tuple(Subject(name, generate_named(name)) for name in ("C4_5", "C4_6"))
PLAN = Plan(SUBJECTS, ("ili", "linc"), trials=2, protocol=Protocol(cap=64), mask=False)


def made_up_row(subject, method, trial, population):
    trail = (Verdict(32, False, 0, 2, 7), Verdict(64, bool(population), 0, 2, 7))
    size = subject.problem.variables
    return Row(subject.name, size, method, trial, population, population, "", size, trail)


def open_newest_earlier_results(app):
    app.push("Earlier results")
    for key in Qt.Key.Key_Down, Qt.Key.Key_Return:
        QTest.keyClick(app.experiments.earlier, key)
    app.settle()


def test_start_resumes_a_killed_experiment_and_another_leaves_it_alone(launch):
    script = """
        app.press("Ctrl+4")
        experiments = app.experiments
        app.choose(experiments.form.source, "family")
        app.enter(experiments.form.values, "3, 4")
        app.enter(experiments.form.trials, "60")
        app.push("Start")
        wait_until(lambda: len(experiments.results.rows) >= 2)
    """
    kill_after(script)
    [path] = kept_results()
    # A mark that computing the row again would wipe out, and a line that the kill cut short.
    header, first, *others = path.read_text().splitlines()
    first = first.rpartition(",")[0] + ",1:0:0:2:12345"
    path.write_text("\n".join([header, first, *others, first[:20]]))
    before = read_sweep(path)[0]

    app = launch()
    app.press("Ctrl+4")
    experiments = app.experiments
    open_newest_earlier_results(app)
    assert f"{len(before)} of 120 bisections. Start carries on." in app.texts
    experiments.start_button.click()
    wait_until(lambda: len(experiments.results.rows) > len(before))
    experiments.cancel_button.click()
    rows = read_sweep(path)[0]
    assert set(before) < set(rows)
    assert len({row.key for row in rows}) == len(rows)

    app.enter(experiments.form.trials, "1")
    assert "From an earlier experiment (ILI on circle(trap4, blocks=" in app.texts
    app.push("Start")
    assert "\n2 bisections. Click a point" in app.texts
    assert [len(read_sweep(own)[0]) for own in kept_results()] == [2, len(rows)]


def test_two_windows_never_write_one_file_and_only_the_same_plan_carries_on(qapp):
    row = made_up_row(SUBJECTS[0], "ili", 1, 64)
    first = KeptExperiment(PLAN, Details(), None)
    first.add(row)
    second = KeptExperiment(PLAN, Details(), None)
    assert (second.path != first.path, second.rows) == (True, [])
    first.release()
    assert KeptExperiment(Plan(SUBJECTS, seed=2), Details(), first.path).rows == []
    assert KeptExperiment(PLAN, Details(), None).rows == [row]

    def black_box(function):
        problem = Problem(
            10, SUBJECTS[0].problem.blocks, box=Problem.from_callable(function, 10).box
        )
        return Plan((Subject("C4_5", problem),))

    one = KeptExperiment(black_box(sum), Details(), None)
    one.add(row)
    one.release()
    assert KeptExperiment(black_box(max), Details(), one.path).rows == []


def test_the_first_release_s_last_experiment_carries_on(qapp):
    file = SweepFile(data_folder() / "last-experiment.csv", PLAN)
    file.rows = [made_up_row(SUBJECTS[0], "ili", 1, 64)]
    file.write()
    assert KeptExperiment(PLAN, Details(), None).rows == file.rows


def test_results_that_cannot_be_kept_are_asked_about(launch):
    (data_folder() / "experiments").write_text("a file in the folder's place")
    app = launch("C4_3")
    app.press("Ctrl+4")
    app.choose(app.experiments.form.source, "current")
    app.push("Start")
    assert "These results are not being kept." in app.texts
    for key in "Ctrl+Return", "Ctrl+W":
        app.answer(pressing("Cancel"))
        app.press(key)
    app.answer(pressing("Save"), naming_file(Path("mine.csv").resolve()))
    app.press("Ctrl+W")
    assert len(read_sweep(Path("mine.csv"))[0]) == 5


def test_failures_stay_in_the_plot_its_legend_and_the_sentence(start, windows):
    file = SweepFile(Path("mixed.csv"), PLAN)
    file.rows = [
        made_up_row(subject, method, trial, 64 if (method, trial) == ("linc", 1) else None)
        for subject in SUBJECTS
        for method in PLAN.methods
        for trial in (1, 2)
    ]
    file.write()
    app = start("mixed.csv")
    never = "ILI never succeeded on any problem, with populations up to 64"
    partly = "means cover only the 2 of 4 trials that succeeded"
    assert (
        f"From mixed.csv (ILI and LINC on C4_5 and C4_6): 8 bisections. {never}. LINC: {partly}. "
        "Click a mark to debug a failing run."
    ) in app.texts
    view = app.experiments.growth.view
    assert [text.text for _, text in view.plotItem.legend.items] == [f"LINC ({partly})", never]

    view.grab()
    [marks] = [own for own in view.plotItem.listDataItems() if own.name() == never]
    place = view.plotItem.vb.mapViewToScene(marks.scatter.points()[1].pos())
    app.click(view.viewport(), view.mapFromScene(place))
    failing = Driver(windows.open_ones[1]).session.document
    assert (failing.problem.variables, failing.run.method, failing.run.population) == (
        12,
        "ili",
        64,
    )
    app.open_tab("Success rate")
    assert "Click" not in app.texts


def test_a_plot_from_the_command_line_names_what_never_succeeded(cli, qapp):
    arguments = "--trials", 1, "--cap", 8, "--jobs", 1, "-o", "r.csv", "--plot", "r.svg"
    assert cli("sweep", "C4_5", *arguments).status == 0
    drawn = Path("r.svg").read_text("utf-8")
    assert "ILI never succeeded on C4_5, with populations up to 8" in drawn


def test_methods_on_one_problem_stand_side_by_side_over_its_title(launch):
    app = launch("trap(s1..s3) + trap(s3..s5) + nith(s5..s7)", population=20)
    app.answer(typing("My chain"))
    app.press("F2", "Ctrl+4")
    form = app.experiments.form
    form.methods["linc"].click()
    app.enter(form.trials, "1")
    app.push("Start")
    chart = app.experiments.growth.chart()
    assert chart.x_label == "My chain (7 variables)"
    labelled = [(curve.label.partition(":")[0], *curve.x) for curve in chart.curves if curve.label]
    assert labelled == [("ILI", 0), ("LINC", 1)]
    assert not app.experiments.growth.fit.isVisible()
