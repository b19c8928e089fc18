"""A scene and its run, as pictures for the player."""

from html import escape

from PySide6.QtCore import QSizeF

from linkviz.draw.export.drawings import Drawings
from linkviz.draw.export.player import Picture, Reel, Stop, affordable, thinned
from linkviz.gui.handout.rehearsal import Rehearsal
from linkviz.gui.handout.widgets import widget_figure
from linkviz.gui.state.playhead import Playhead

_MOST_PICTURES = 120  # of a run that the lecture steps or plays
_MOST_IN_PASSING = 40  # of one that it only looks at

Place = tuple[int, int | None]  # as `Playhead.go` takes it


class Recorder:
    def __init__(self, stage: Rehearsal, drawings: Drawings) -> None:
        self._stage, self._drawings = stage, drawings

    def reel(self, index: int, room: int) -> Reel:
        """The run is thinned to take about `room` bytes."""
        stage, scene = self._stage, self._stage.scenes[index]
        stage.go(index)
        opening, playhead = self._stop(), stage.workspace.playhead
        words = escape(scene.title), escape(scene.caption), stage.workspace.has_own_words
        if not playhead or not playhead.count:
            return Reel([opening], 0, *words)
        here = _place(playhead)
        most = _MOST_IN_PASSING if scene.advance == "scene" else _MOST_PICTURES
        stops = self._run(playhead, here, room, most)
        if len({tuple(stop.pictures[-1]) for stop in stops.values()}) == 1:  # its view has no steps
            return Reel([opening], 0, *words)
        opening.pictures[:0] = stops[here].pictures[:-1]
        stops[here] = opening
        return Reel(list(stops.values()), list(stops).index(here), *words)

    def _run(self, playhead: Playhead, here: Place, room: int, most: int) -> dict[Place, Stop]:
        # A step late in the run shows what a picture costs.
        playhead.go(playhead.count - 1 - (here[0] == playhead.count - 1))
        pictures = affordable(self._drawings, self._stop, room, most)
        parts = [(here[0], part) for part in range(playhead.parts) if here[1] is not None]
        positions, moves = thinned(playhead.count, pictures - len(parts))
        places: list[Place] = [
            (position, None)
            for position in sorted({0, *positions, here[0], playhead.count + playhead.has_finale})
        ]
        first_part = places.index((here[0], None))
        places[first_part:first_part] = parts
        stops = {}
        for place in places:
            playhead.go(*place, animate=bool(moves and place[0]))
            stops[place] = self._stop(moves)
        return stops

    def _stop(self, moves: int = 0) -> Stop:
        stage = self._stage
        pictures = [self._picture() for _ in stage.moves(moves)]
        pictures.append(self._picture())
        playhead = stage.workspace.playhead
        label = f"{playhead.position:,} / {playhead.count:,}" if playhead else ""
        label = (
            "Result"
            if playhead and playhead.stop > playhead.count and playhead.has_finale
            else label
        )
        return Stop(pictures, stage.workspace.line, label, stage.window.lesson.is_as_captured)

    def _picture(self) -> Picture:
        return [
            self._drawings.add(widget_figure(part), QSizeF(part.size()))
            for part in self._stage.workspace.parts_in_sight
        ]


def _place(playhead: Playhead) -> Place:
    return playhead.stop if playhead.has_finale else playhead.position, playhead.part
