"""Output through a pipe, in a real process."""

import os
import subprocess
from pathlib import Path

import pytest

import linkviz
from linkviz.document.model import Document
from linkviz.formats.saving import save_as
from linkviz.problem.edits import renamed
from tests.support.command_line import LINKVIZ

PRINTING_FUNCTION = """
import sys
print("φ → 変数")
print("σ", end="", file=sys.stderr)

def score(bits):
    return sum(bits)
"""


def piped(encoding, *arguments):
    """The exit status, and all that was printed."""
    ended = subprocess.run(
        [*LINKVIZ, *arguments], capture_output=True, env=os.environ | {"PYTHONIOENCODING": encoding}
    )
    return ended.returncode, (ended.stdout + ended.stderr).decode()


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.parametrize(
    ("arguments", "status", "says"),
    [
        (["detect", "--help"], 0, "−f"),
        (["info", "named.linkviz"], 0, "変数–s2"),
        (["info", "変数"], 2, "“変数” is not a file"),
        (["eval", "f.py:score", "11", "--variables", "2"], 0, "φ → 変数"),
    ],
)
def test_any_text_survives_a_narrow_encoding(encoding, arguments, status, says):
    save_as(Path("named.linkviz"), Document(renamed(linkviz.load("trap(s1 s2)"), 0, "変数")))
    Path("f.py").write_text(PRINTING_FUNCTION, "utf-8")
    ended, printed = piped(encoding, *arguments)
    assert ended == status
    assert says in printed


def test_a_function_s_unfinished_line_is_not_lost():
    Path("f.py").write_text(PRINTING_FUNCTION, "utf-8")
    assert piped("cp1252", "eval", "f.py:score", "11", "--variables", "2")[1].endswith("σ")


@pytest.mark.parametrize(
    "arguments", [["--version"], ["--help"], ["info", "C4_5"], ["info", "C4_500", "--json"]]
)
def test_a_closed_pipe_ends_quietly(arguments, monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    reader, writer = os.pipe()
    os.close(reader)
    ended = subprocess.run([*LINKVIZ, *arguments], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (ended.returncode, ended.stderr) == (1, b"")


def test_a_closed_pipe_does_not_lose_the_output_file():
    command = [*LINKVIZ, "detect", "C4_5", "-o", "a.csv"]
    unbuffered = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=unbuffered) as process:
        process.stdout.close()
    assert Path("a.csv").read_text().startswith("source,target")
