"""One HTML page that plays scenes. It holds pictures that the figures painted, and draws none."""

import gzip
from base64 import b64encode
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from html import escape
from importlib.resources import files
from string import Template

import msgspec

from linkviz.draw.export.drawings import Drawings
from linkviz.draw.export.sequences import spread

_MOST_STOPS, _FEWEST_STOPS = 60, 3
_MOST_MOVES = 9  # pictures between two stops
_COLOURS = "paper", "panel", "rule", "ink", "muted", "accent"

Picture = list[int]  # drawings, side by side or on a narrow screen one above the other


@dataclass
class Stop:
    """A place in a run. The last picture stays, and the others lead to it from the stop before."""

    pictures: list[Picture]
    sentence: str = ""
    label: str = ""  # such as "3 / 12"
    has_caption: bool = True  # whether the scene's caption speaks of it


@dataclass
class Reel:
    """A scene, with its run."""

    stops: list[Stop] = field(default_factory=list)
    opening: int = 0  # the stop that is shown first
    title: str = ""  # this and the caption are markup, in which a user's text has been escaped
    caption: str = ""
    is_words: bool = False  # whether the picture is just those two


def thinned(steps: int, pictures: int) -> tuple[list[int], int]:
    """The steps to stop at, and the pictures between two stops, that come to about so many."""
    positions = spread(steps, min(max(pictures, _FEWEST_STOPS), _MOST_STOPS))
    return positions, min(max(pictures // max(len(positions), 1) - 1, 0), _MOST_MOVES)


def affordable(drawings: Drawings, take: Callable[[], object], room: int, most: int) -> int:
    """How many pictures fit into `room` bytes, if each costs what `take` adds to the drawings."""
    before = drawings.size
    take()
    return min(room // max(drawings.size - before, 1), most)


def player_page(title: str, reels: Sequence[Reel], drawings: Drawings) -> str:
    folder = files("linkviz.resources").joinpath("player")
    page, style, script = (
        folder.joinpath(f"player.{ending}").read_text("utf-8") for ending in ("html", "css", "js")
    )
    content = {
        "reels": reels,
        "drawings": [*drawings.drawings],
        "pieces": [*drawings.pieces],
        "inks": drawings.inks,
    }
    colours = "".join(f"--{name}: {getattr(drawings.theme, name)}; " for name in _COLOURS)
    return Template(page).substitute(
        title=escape(title),
        style=f":root {{ {colours}}}\n{style}",
        script=script,
        digest=b64encode(sha256(script.encode()).digest()).decode(),
        content=b64encode(gzip.compress(msgspec.json.encode(content), 6, mtime=0)).decode(),
    )


def embedded(page: str, height: int) -> str:
    """For a notebook. In a frame of its own, it shares no names, styles or keys with the rest."""
    style = f"width: 100%; max-width: 900px; height: {height}px; border: 0"
    frame = f'iframe title="linkviz" sandbox="allow-scripts" style="{style}"'
    return f'<{frame} srcdoc="{escape(page)}"></iframe>'
