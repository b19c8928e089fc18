"""Detectors as a user writes them."""

from importlib.resources import files
from pathlib import Path
from textwrap import dedent, indent

TEMPLATE = files("linkviz.resources") / "detector.py"


def source(body, parameters=""):
    """The text of a file whose `detect` has this body, from line 2."""
    return f"def detect(fitness, rng, {parameters}):\n{indent(dedent(body).strip(), '    ')}\n"


def written(body, parameters=""):
    """The same as a file, by the name that makes it a method."""
    Path("my.py").write_text(source(body, parameters))
    return "my.py:detect"
