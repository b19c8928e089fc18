"""A run in the player, for a notebook's cell."""

from PySide6.QtCore import QPointF, QRectF, QSizeF

from linkviz.analysis.narration import verdict
from linkviz.draw.export.drawings import Drawings, Layer
from linkviz.draw.export.player import (
    Picture,
    Reel,
    Stop,
    affordable,
    embedded,
    player_page,
    thinned,
)
from linkviz.draw.export.render import Figures
from linkviz.draw.export.sequences import step_picture, step_sentence
from linkviz.draw.primitives.figure import Figure
from linkviz.draw.primitives.theme import LIGHT

_SIZE = QSizeF(720, 420)
_HEIGHT = 560  # with the sentence and the buttons
_ROOM = 200_000  # bytes, since a notebook keeps every cell's output
_MOST_PICTURES = 64


def run_player(figures: Figures) -> str:
    drawings, outcome = Drawings(LIGHT), figures.outcome
    steps = outcome.run.steps

    def take(figure: Figure) -> Picture:
        return [drawings.add([Layer(figure, QRectF(QPointF(), _SIZE))], _SIZE)]

    result = Stop([], verdict(outcome), "Result")
    whole = figures.still("graph", None)
    pictures = affordable(
        drawings, lambda: result.pictures.append(take(whole)), _ROOM, _MOST_PICTURES
    )
    positions, moves = thinned(steps, pictures)
    stops = []
    for position in [0, *positions] if steps else []:
        shares = [(move + 1) / (moves + 1) for move in range(moves * bool(position))]
        leading = [take(step_picture(figures.base, outcome, position, s)) for s in [*shares, 1]]
        sentence = step_sentence(figures.base.problem, outcome, position)
        stops.append(Stop(leading, sentence, f"{position:,} / {steps:,}"))
    reel = Reel([*stops, result], opening=len(stops))
    return embedded(player_page(outcome.method.title, [reel], drawings), _HEIGHT)
