"""A scene and its run, as pictures for the player."""

from dataclasses import replace

from PySide6.QtCore import QSizeF

from linkviz.draw.export.drawings import Drawings
from linkviz.draw.export.player import Picture, Reel, Stop, affordable, thinned
from linkviz.draw.export.words import line_html, passages_html
from linkviz.draw.figures.slides import LONGEST_TEXT
from linkviz.gui.handout.rehearsal import Rehearsal
from linkviz.gui.handout.widgets import widget_figure, widget_layers
from linkviz.gui.state.playhead import Playhead

_MOST_PICTURES = 160  # of a run that the lecture steps or plays
_MOST_IN_PASSING = 80  # of one that it only looks at
_REVEAL_MOVES = 5
_TRIAL_STEPS = 3  # after which a view that has only jumped, as a race does, is taken not to move

Place = tuple[int, int | None]  # as `Playhead.go` takes it


class Recorder:
    def __init__(self, stage: Rehearsal, drawings: Drawings) -> None:
        self._stage, self._drawings = stage, drawings

    def reel(self, index: int, room: int) -> Reel:
        """The run is thinned to take about `room` bytes."""
        stage, scene = self._stage, self._stage.scenes[index]
        stage.go(index)
        opening, theme = self._stop(), self._drawings.theme
        is_words, playhead = stage.workspace.has_own_words, stage.workspace.playhead
        caption = (passages_html if is_words else line_html)(scene.caption[:LONGEST_TEXT], theme)
        reel = Reel([opening], 0, line_html(scene.title[:LONGEST_TEXT], theme), caption, is_words)
        if playhead and playhead.count:
            here = _place(playhead)
            is_played = scene.advance != "scene" or stage.can_reveal
            stops = self._run(
                playhead, here, room, _MOST_PICTURES if is_played else _MOST_IN_PASSING
            )
            if len({tuple(stop.pictures[-1]) for stop in stops.values()}) > 1:  # some views stay
                opening.pictures[:0] = stops[here].pictures[:-1]
                stops[here] = opening
                reel.stops, reel.opening = list(stops.values()), list(stops).index(here)
        if stage.can_reveal:
            stage.window.lesson.advance()
            reel.stops.append(replace(self._stop(_REVEAL_MOVES), label="Answer"))
        return reel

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
        stops, has_moved, full = {}, False, self._drawings.size + room
        for number, place in enumerate(places):
            if self._drawings.size > full:  # the pictures have cost more than the first did
                moves = 0
                if place not in (here, places[-1], places[0]):
                    continue
            is_animated = bool(moves and place[0]) and (has_moved or number <= _TRIAL_STEPS)
            playhead.go(*place, animate=is_animated)
            stops[place] = stop = self._stop(moves)
            has_moved |= stop.pictures[0] != stop.pictures[-1]
        return stops

    def _stop(self, moves: int = 0) -> Stop:
        stage = self._stage
        pictures = [self._picture() for _ in stage.moves(moves)]
        pictures.append(self._picture())
        for number, part in zip(pictures[-1], stage.workspace.parts_in_sight, strict=True):
            self._drawings.measure(number, widget_figure(part), QSizeF(part.size()))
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
            self._drawings.add(widget_layers(part), QSizeF(part.size()))
            for part in self._stage.workspace.parts_in_sight
        ]


def _place(playhead: Playhead) -> Place:
    return playhead.stop if playhead.has_finale else playhead.position, playhead.part
