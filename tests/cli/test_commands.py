import json
import os
import sys
from pathlib import Path

import pytest

import linkviz
from tests.support.command_line import python
from tests.support.published import FIXTURES, instance


def test_info(cli):
    report = cli("info", "trap(s1..s3) + onemax(s3 s4)", "--json").json
    assert (report["variables"], report["blocks"], report["cancelled"]) == (4, 2, [[3, 4]])
    assert report["links"] == [[1, 2], [1, 3], [2, 3]]
    assert len(cli("info", "trap(s1..s100)", "--json").json["links"]) == 4950
    assert "11 true links: s1–s2, s1–s3" in cli("info", "figure-5").out


def test_an_instance_file_says_how_it_was_read(cli):
    assert (
        "DIMACS CNF (cnf), maximising −(false clauses)" in cli("info", FIXTURES / "small.cnf").err
    )


def test_eval(cli):
    assert cli("eval", "deceptive(s1..s5)", "11111", "10100").out == "1\n0.7\n"
    assert cli("eval", "-2*trap(s1 s2)", "11").out == "-4\n"


def test_figure_5(cli):
    arguments = "--order", "1,3,2,5,4,6", "--population", 200, "--seed", 1, "--json"
    report = cli("detect", "trap4(s1..s4) + trap4(s3..s6)", *arguments).json
    steps = [(step["variable"], len(step["new"]), len(step["known"])) for step in report["steps"]]
    assert steps == [(1, 3, 0), (3, 4, 1), (2, 1, 2), (5, 2, 1), (4, 1, 4), (6, 0, 3)]
    assert (report["evaluations"], report["missed"], report["spurious"]) == (1400, [], [])


def test_a_drawn_seed_is_printed_and_gives_the_same_run_in_python(cli):
    report = cli("detect", "C4_10", "--population", 100, "--json").json
    result = linkviz.detect("C4_10", population=100, seed=report["seed"])
    assert [[i + 1, j + 1] for i, j in result.links] == report["links"]
    assert "seed " in cli("detect", "C4_5").out


def test_a_saved_run_repeats(cli):
    first = cli("detect", "C4_10", "--population", 100, "--json", "-o", "run.linkviz").json
    assert cli("detect", "run.linkviz", "--json", "-o", "run.json").json == first
    assert json.loads(Path("run.json").read_text()) == first


def test_spurious_links_on_a_published_file(cli):
    report = cli(
        "detect", instance("cnf/uf20-01.cnf"), "--population", 500, "--seed", 1, "--json"
    ).json
    assert len(report["links"]) - len(report["spurious"]) + len(report["missed"]) == 147
    assert report["spurious"]


def test_lllc_needs_only_strings(cli):
    report = cli("detect", "--method", "lllc", "--strings", FIXTURES / "optima.csv", "--json").json
    assert (report["groups"], report["missed"]) == ([[1, 2], [3, 4]], None)
    assert "Group: height weight" in cli("detect", FIXTURES / "optima.csv").out


def test_explain(cli):
    arguments = "C4_10", "--population", 200, "--seed", 1
    findings = cli("explain", *arguments, "--json").json["findings"]
    assert (
        sorted(f["link"] for f in findings) == cli("detect", *arguments, "--json").json["spurious"]
    )
    assert set(findings[0]) == {"link", "kind", "cause", "text"}
    assert "Remedy: Use 800 strings." in cli("explain", *arguments).out


def test_explain_sums_up_first_and_lists_many_findings_only_on_request(cli):
    arguments = "explain", "C4_10", "--seed", 1, "--population"
    brief, whole = cli(*arguments, 200).out, cli(*arguments, 200, "--all").out
    assert "nodes of few strings" in brief
    assert "Add --all to see each of the 47." in brief
    assert (brief.count("was chosen"), whole.count("was chosen")) == (0, 47)
    assert whole.index("Remedy") < whole.index("was chosen")
    assert cli(*arguments, 400).out.count("was chosen") == 2
    patterns = cli(*arguments, 200, "--json").json["patterns"]
    assert [pattern["name"] for pattern in patterns] == ["even", "small-nodes"]


def test_auto_that_does_not_settle_exits_with_3_and_reports_no_graph(cli):
    ended = cli("detect", "separate(parity3)", "--json")
    assert (ended.status, ended.out) == (3, "")
    assert "probe" in ended.err


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["info", "missing.cnf"], "not a file"),
        (["detcet", "C4_5"], "Did you mean detect"),
        (["info", "figure5"], "Did you mean figure-5"),
        (["eval", "C4_3", "0101"], "has 4 bits"),
        (["detect", "C4_5", "--population", "100000000000"], "limit"),
        (["detect", "C4_5000", "--population", "900000"], "limit"),
        (["detect", "C4_5000", "--method", "lllc"], "limit"),
        (["detect", "C4_5", "--population", "0"], "from 1 to"),
        (["detect", "C4_5", "--order", "1,11"], "s11"),
        (["detect", "C4_5", "--method", "magic"], "no method"),
        (["detect", "C4_5", "-o", "result.xyz"], "endings"),
        (["detect", "f.py:score"], "--variables"),
        (["convert", "C4_5", "no/such/folder.adf"], "Cannot write"),
        (["render", "C4_5", "--step", "11", "-o", "a.png"], "from 0 to 10"),
        (["render", "C4_5", "--view", "tree", "-o", "a.gif"], "can be written as"),
    ],
)
def test_bad_input_exits_with_2(cli, arguments, says):
    ended = cli(*arguments)
    assert ended.status == 2
    assert says in ended.err


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_with_no_display_it_points_to_the_other_commands():
    bare = {
        k: v
        for k, v in os.environ.items()
        if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    }
    ended = python("from linkviz.cli.app import main; main([])", env=bare)
    assert ended.status == 2
    assert "no display" in ended.err
    assert "detect" in ended.err


def test_help_loads_nothing_heavy():
    script = """
import atexit, sys
atexit.register(lambda: print(sorted({"PySide6", "numba", "scipy", "networkx"} & set(sys.modules))))
from linkviz.cli.app import main
main(["--help"])"""
    assert python(script).out.endswith("\n[]\n")


def test_a_second_start_compiles_nothing():
    script = """
import linkviz
from numba.core import event
with event.install_recorder("numba:compile") as recorder:
    for method in "ili", "probe", "lllc":
        linkviz.detect("C4_5", method, seed=1)
print(len(recorder.buffer))"""
    python(script)
    assert python(script).out == "0\n"


def test_help_describes_the_arguments(cli):
    assert "my_fitness.py:score" in cli("info", "--help").out


def test_a_missing_option_is_named(cli):
    ended = cli("render", "C4_5")
    assert ended.status == 2
    assert "Missing option" in ended.err
