"""Small pictures of a document's scenes, for the speaker's view."""

from collections.abc import Iterator
from contextlib import suppress

from PySide6.QtCore import QBuffer

from linkviz.document.model import Document
from linkviz.draw.export.files import to_image
from linkviz.gui.handout.rehearsal import rehearsing
from linkviz.gui.handout.widgets import widget_figure
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress

_SIZE = 800, 450


def scene_previews(
    progress: Progress, document: Document, first: int, is_dark: bool
) -> Iterator[tuple[int, bytes]]:
    """Each scene's index with a PNG image, round from the first. One that fails has none."""
    indices = range(len(document.scenes))
    with rehearsing(document, is_dark, progress) as stage:
        for index in *indices[first:], *indices[:first]:
            with suppress(InputError):
                stage.go(index)
                file = QBuffer()
                image = to_image(widget_figure(stage.window), _SIZE, stage.window.session.theme)
                image.save(file, "PNG")  # type: ignore[call-overload]
                yield index, bytes(file.data().data())
