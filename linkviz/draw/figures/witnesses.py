"""How LINC or probing found the links of one step: the halving search, and each witness."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linkviz.draw.figures.witness_table import WitnessTable
from linkviz.draw.primitives.figure import LEFT, RIGHT, Figure, signed, strip, write, write_wrapped
from linkviz.draw.primitives.theme import BODY, SMALL, Theme, faded
from linkviz.methods.evidence.witness import Halving, Witness
from linkviz.methods.sentences import describe_bits
from linkviz.problem.model import Problem
from linkviz.runtime.words import listing

_WHOLE_STRING = 24  # bits; in a longer string nobody can find a variable by counting
_HEADING, _LEAST_PITCH, _SENTENCE = 24, 17, 48  # heights
_SEARCH_ON_STAGE = 0.25  # of the height
_FEW_BITS = 6  # that differ from all the rest, and are worth naming


def describe_witness(problem: Problem, witness: Witness) -> str:
    string, pair = witness.string(problem.variables), [witness.variable, witness.partner]
    change = (
        f"the df of {problem.name(witness.variable)} is {signed(witness.before, 4)}, "
        f"but {signed(witness.after, 4)} once {problem.name(witness.partner)} is flipped."
    )
    if len(string) <= _WHOLE_STRING:
        return f"At {''.join(map(str, string.tolist()))} {change}"
    shared = [block for block in problem.blocks_of(pair[0]) if pair[1] in block.variables]
    shown = set(pair).union(*(block.variables for block in shared))
    if shared and not problem.box:
        rest = " No other bit has a part in that change."
    else:  # any bit of a black box may matter
        common = int(2 * string.sum() > len(string))
        rare = np.flatnonzero(string != common).tolist()
        if len(rare) <= _FEW_BITS:
            bits = describe_bits(problem, {v: int(string[v]) for v in {*pair, *rare}})
            return f"With {bits}, and {common} everywhere else, {change}"
        rest = " Other bits may have a part in that change."
    bits = describe_bits(problem, {variable: int(string[variable]) for variable in shown})
    return f"At a string with {bits}, {change}{rest}"


def witness_figure(problem: Problem, witness: Witness, progress: float = 1.0) -> Figure:
    name, partner = problem.name(witness.variable), problem.name(witness.partner)
    table = WitnessTable(problem, witness)

    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        area = area.adjusted(12, 6, -12, -6)
        if problem.variables > _WHOLE_STRING and not theme.is_for_projector:
            area, below = strip(area, area.height() - _SENTENCE)  # on the bits that it leaves out
            write_wrapped(painter, below, describe_witness(problem, witness), theme.muted, SMALL)

        def heading(text: str) -> QRectF:
            title, rest = strip(area, _HEADING)
            write(painter, title, text, theme.ink, BODY, LEFT, True)
            return rest

        if search := witness.halvings:
            room = area.height() - 2 * _HEADING - 8 - table.HEIGHT
            if theme.is_for_projector:  # where the strings come first
                room = min(room, _SEARCH_ON_STAGE * area.height())
            last = search[-max(int(room / _LEAST_PITCH), 1) :]
            area = heading(f"Does flipping these change the df of {name}?")
            pitch = min(24, max(room / len(last), _LEAST_PITCH))
            for index, halving in enumerate(last):
                row, area = strip(area, pitch)
                if index <= progress * len(last):
                    _paint_halving(painter, row, problem, halving, search[0].size, theme)
            area = area.adjusted(0, 8, 0, 0)
        area = heading(
            f"That leaves {partner}. " * bool(search) + f"The witness of {name}–{partner}"
        )
        table.paint(painter, area, theme)

    return paint


def _paint_halving(
    painter: QPainter, row: QRectF, problem: Problem, halving: Halving, of: int, theme: Theme
) -> None:
    track = row.adjusted(0, 2, -40, -2)
    bar = QRectF(
        track.left(), track.top(), max(track.width() * halving.size / of, 3), track.height()
    )
    painter.fillRect(track, faded(theme.line, 0.08))
    painter.fillRect(bar, faded(theme.accent if halving.changed else theme.line, 0.3))
    names = [problem.name(v) for v in np.sort(halving.shown).tolist()]
    more = [f"{halving.size - len(names):,} more"] if halving.size > len(names) else []
    write(painter, track.adjusted(6, 0, 0, 0), listing(names + more), theme.ink, SMALL, LEFT)
    answer, colour = ("yes", theme.accent) if halving.changed else ("no", theme.muted)
    write(painter, row, answer, colour, BODY, RIGHT, bold=halving.changed)
