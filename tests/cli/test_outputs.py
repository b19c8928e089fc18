"""An output that cannot or must not be written is refused before the work, and nothing is lost."""

import os
import sys
from pathlib import Path

import pytest

from linkviz.formats.sources import open_source

DETECT = ["detect", "C4_5", "-o"]
RENDER = ["render", "C4_5", "-o"]
SWEEP = ["sweep", "C4_5", "-o"]
BOX = ["f.py:score", "--variables", "4"]
WRITERS = [
    (DETECT, "a.csv"),
    (DETECT, "a.json"),
    (DETECT, "a.linkviz"),
    (RENDER, "a.png"),
    (SWEEP, "a.csv"),
    ([*SWEEP, "r.csv", "--plot"], "a.png"),
    (["convert", "C4_5"], "a.adf"),
]


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def refusal(cli, monkeypatch):
    """The error of a command that must start no run and change no file."""

    def started(*arguments):
        pytest.fail("The long work began.")

    monkeypatch.setattr("linkviz.methods.evaluation.fitness.Fitness.__init__", started)
    monkeypatch.setattr("linkviz.analysis.experiments.sweep.sweep", started)
    Path("f.py").write_text("def score(bits):\n    return sum(bits)\n")

    def run(*arguments):
        before = contents()
        ended = cli(*arguments)
        assert (ended.status, ended.out) == (2, "")
        assert contents() == before
        return ended.err

    return run


@pytest.mark.parametrize(("command", "name"), WRITERS)
class TestEveryWriter:
    def test_a_missing_folder(self, refusal, command, name):
        assert "there is no folder missing" in refusal(*command, f"missing/{name}")

    def test_a_folder_in_place_of_the_file(self, refusal, command, name):
        Path(name).mkdir()
        assert "it is a folder" in refusal(*command, name)

    @pytest.mark.skipif(os.name == "nt", reason="needs named pipes")
    def test_a_named_pipe_in_place_of_the_file(self, refusal, command, name):
        os.mkfifo(name)
        assert "not an ordinary file" in refusal(*command, name)

    def test_a_read_only_file(self, refusal, command, name, monkeypatch):
        Path(name).touch(0o444)
        # Root may write to anything, so answer as for an ordinary owner.
        monkeypatch.setattr(os, "access", lambda path, mode: Path(path).stat().st_mode >> 6 & mode)
        assert "read-only" in refusal(*command, name)

    def test_a_read_only_folder(self, refusal, command, name):
        Path("locked").mkdir(0o555)
        if os.access("locked", os.W_OK):
            pytest.skip("this user may write to any folder")
        assert "Permission denied" in refusal(*command, f"locked/{name}")

    def test_an_unknown_ending(self, refusal, command, name):
        assert Path(name).suffix in refusal(*command, "a.xyz")


def test_a_film_without_its_extra(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    assert "needs the av extra" in refusal(*RENDER, "a.mp4")


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ([*DETECT, "a.consensus.npy"], "Only a run with local optima"),
        (["detect", *BOX, "-o", "a.py"], "no known blocks"),
        (["detect", "trap(s1..s24)", "-o", "a.adf"], "limit"),
        (["detect", "C4_5", "--as", "links"], "Give -o FILE"),
        ([*RENDER, "a.png", "--view", "tree", "--method", "probe"], "needs decision trees"),
        (
            [*RENDER, "a.png", "--view", "heatmaps", "--method", "ili"],
            "needs local optima or weights",
        ),
        ([*RENDER, "a.gif", "--method", "lllc"], "no steps"),
        (["convert", "C4_5", "a.consensus.csv"], "Only a run with local optima"),
        (["convert", *BOX, "a.graphml"], "no known blocks"),
        (["convert", *BOX, "a.adf"], "no known blocks"),
    ],
)
def test_what_the_problem_or_the_method_cannot_give(refusal, arguments, says):
    assert says in refusal(*arguments)


@pytest.mark.parametrize(
    "arguments",
    [
        ["convert", "small.cnf", "small.cnf", "--as", "links"],
        ["convert", "small.cnf", "inner/../small.cnf", "--as", "adf"],
        ["convert", "doc.linkviz", "doc.linkviz", "--as", "links"],
        ["render", "trap(s1..s4)", "--strings", "strings.tex", "-o", "strings.tex"],
        ["detect", *BOX, "-o", "f.py", "--as", "links"],
        ["detect", "--strings", "strings.txt", "-o", "strings.txt"],
        ["detect", "doc.json", "-o", "doc.json"],
        ["sweep", "small.cnf", "-o", "small.cnf"],
    ],
)
def test_an_input_is_never_replaced(cli, refusal, arguments):
    Path("inner").mkdir()
    Path("small.cnf").write_text("p cnf 2 1\n1 2 0\n")
    for name in "strings.tex", "strings.txt":
        Path(name).write_text("0011\n1100\n")
    for name in "doc.linkviz", "doc.json":
        assert cli("convert", "lesson-1", name).status == 0
    assert "it is also an input" in refusal(*arguments)


@pytest.mark.parametrize("command", [["convert", "doc.linkviz"], ["detect", "doc.linkviz", "-o"]])
def test_a_document_saved_over_itself_keeps_its_scenes(cli, command):
    assert cli("convert", "lesson-1", "doc.linkviz").status == 0
    assert cli(*command, "doc.linkviz").status == 0
    saved, lesson = (open_source(name).document for name in ("doc.linkviz", "lesson-1"))
    assert lesson.scenes
    assert (saved.title, saved.notes, saved.scenes) == (lesson.title, lesson.notes, lesson.scenes)
