"""A document's scenes into a file: a page that plays them, PDF slides, or one scene's picture."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QSizeF

from linkviz.document.model import Document
from linkviz.draw.export.drawings import Drawings
from linkviz.draw.export.files import Size, save_figure, slides_bytes
from linkviz.draw.export.player import player_page
from linkviz.draw.primitives.figure import Figure
from linkviz.formats.files import write_bytes, write_text
from linkviz.formats.sources import names_a_structure
from linkviz.gui.handout.reels import Recorder
from linkviz.gui.handout.rehearsal import STAGE, Rehearsal, rehearsing
from linkviz.gui.handout.widgets import widget_figure, widget_layers
from linkviz.runtime.progress import Progress

_ROOM = 3_000_000  # bytes for all pictures, which take a third more in the page
_MOST_SLIDES = 24  # of one scene; a longer run gets only its last


def write_handout(progress: Progress, path: Path, document: Document, is_dark: bool) -> None:
    with rehearsing(document, is_dark, progress) as stage:
        theme, count = stage.window.session.theme, len(document.scenes)
        title = _title(document) or path.stem
        if path.suffix.lower() == ".pdf":
            write_bytes(path, slides_bytes(_slides(stage), QSizeF(STAGE), theme, title))
            return
        drawings = Drawings(theme)
        recorder = Recorder(stage, drawings)
        # Most scenes need little, so each may take nearly twice its share of what is left.
        reels = [
            recorder.reel(index, 2 * max(_ROOM - drawings.size, 0) // (count - index + 1))
            for index in range(count)
        ]
        write_text(path, player_page(title, reels, drawings))


def write_scene(
    progress: Progress, path: Path, document: Document, index: int, size: Size, is_dark: bool
) -> None:
    with rehearsing(document, is_dark, progress) as stage:
        stage.go(index)
        theme = stage.window.session.theme
        if path.suffix.lower() == ".svg":
            drawings = Drawings(theme)
            number = drawings.add(widget_layers(stage.window), QSizeF(STAGE))
            write_text(path, drawings.as_file(number, *size))
        else:
            save_figure([widget_figure(stage.window)], path, size, theme)


def _title(document: Document) -> str:
    """The name of a structure could give a hidden answer away."""
    return document.lecture_title or ("" if names_a_structure(document.title) else document.title)


def _slides(stage: Rehearsal) -> Iterator[Figure]:
    """The stage after each press of the clicker. Each must be painted before the next is taken."""
    slide = widget_figure(stage.window)
    for index, scene in enumerate(stage.scenes):
        stage.go(index)
        yield slide
        playhead = stage.workspace.playhead
        if not playhead or (scene.advance == "scene" and not stage.can_reveal):
            continue
        left = (playhead.count - playhead.position + 1) * (playhead.parts + 1)
        while not playhead.is_over:
            if scene.advance == "step" and left <= _MOST_SLIDES:
                playhead.forward()
            else:
                playhead.go(playhead.count + 1)
            stage.settle()
            yield slide
        if stage.can_reveal:
            stage.window.lesson.advance()
            stage.settle()
            yield slide
