"""A small lecture, and the pixels that a widget shows."""

from dataclasses import replace

from linkviz.document.model import Scene
from linkviz.formats.sources import open_source
from tests.support.pixels import Shot


def lecture(*scenes):
    document = open_source("chain(trap3, blocks=2)").document
    return replace(document, scenes=tuple(Scene(document.content, **scene) for scene in scenes))


def inked(widget, colour):
    """Where the widget has just that colour, by row and column."""
    return Shot.of_widget(widget).mask(colour, tolerance=0)
