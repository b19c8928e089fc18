"""ID3 worked through on the jogging records of the ILI paper's Table 1."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from linkviz.draw.figures.tree import Node, TreeDrawing, TreePicture
from linkviz.draw.primitives.figure import LEFT, Figure, eased, strip, text_width, write
from linkviz.draw.primitives.theme import BODY, SMALL, Theme, faded, ink_on, pen
from linkviz.methods.evidence.decision_tree import entropy

ATTRIBUTES = "Wind", "Outlook"
RECORDS = [
    line.split()
    for line in (
        "Strong Rainy No",
        "Weak Sunny No",
        "Weak Cloudy Yes",
        "Weak Cloudy Yes",
        "Weak Sunny No",
        "Strong Sunny Yes",
        "Weak Cloudy Yes",
        "Strong Sunny Yes",
        "Strong Cloudy No",
        "Weak Rainy No",
    )
]
ENTROPY, FIRST_GAIN, SECOND_GAIN, ROOT, WHOLE_TREE = range(1, 6)  # the stages after the bare table

Rows = Sequence[int]
_ALL = range(len(RECORDS))
_ANSWERS = "No", "Yes"


def _entropy(rows: Rows) -> float:
    return float(entropy(np.bincount([_ANSWERS.index(RECORDS[row][-1]) for row in rows])))


def _parts(rows: Rows, attribute: int) -> dict[str, Rows]:
    values = dict.fromkeys(RECORDS[row][attribute] for row in rows)
    return {value: [row for row in rows if RECORDS[row][attribute] == value] for value in values}


def gain(attribute: int, rows: Rows = _ALL) -> float:
    after = sum(len(part) / len(rows) * _entropy(part) for part in _parts(rows, attribute).values())
    return _entropy(rows) - after


def _best(rows: Rows) -> int:
    return max(range(len(ATTRIBUTES)), key=lambda attribute: gain(attribute, rows))


def _rounded(value: float) -> str:
    return f"{round(value, 5) + 0.0:g}"


def arithmetic(stage: int) -> list[str]:
    """The lines of working for one stage."""
    if stage == ENTROPY:
        answers = _parts(_ALL, -1)
        terms = " ".join(
            f"− {len(rows)}/{len(_ALL)} · log₂({len(rows)}/{len(_ALL)})"
            for rows in answers.values()
        )
        counts = " and ".join(f"{len(rows)} {answer}" for answer, rows in answers.items())
        return [f"{counts}:", f"Entropy(J) = {terms} = {_rounded(_entropy(_ALL))}"]
    if stage in (FIRST_GAIN, SECOND_GAIN):
        attribute = stage - FIRST_GAIN
        parts = _parts(_ALL, attribute)
        terms = " ".join(
            f"− {len(rows)}/{len(_ALL)} · {_rounded(_entropy(rows))}" for rows in parts.values()
        )
        return [
            *(
                f"Entropy(J when {value}) = {_rounded(_entropy(rows))}, over {len(rows)} days"
                for value, rows in parts.items()
            ),
            f"Gain(J, {ATTRIBUTES[attribute][0]}) = {_rounded(_entropy(_ALL))} {terms}",
            f"Gain(J, {ATTRIBUTES[attribute][0]}) = {_rounded(gain(attribute))}",
        ]
    if stage == ROOT:
        return [
            ",   ".join(
                f"Gain(J, {name[0]}) = {_rounded(gain(at))}" for at, name in enumerate(ATTRIBUTES)
            )
        ]
    if stage == WHOLE_TREE:
        mixed = {value: rows for value, rows in _parts(_ALL, _best(_ALL)).items() if _entropy(rows)}
        return [
            ",   ".join(
                f"{v}: Gain(J, {ATTRIBUTES[_best(r)][0]}) = {_rounded(gain(_best(r), r))}"
                for v, r in mixed.items()
            )
        ]
    return ["Does Wind (W) or Outlook (O) say more about Jogging (J)?"]


def _tree(depth: int) -> TreeDrawing:
    nodes: list[Node] = []

    def grow(rows: Rows, parent: int, branch: str, levels: int) -> None:
        number, answer = len(nodes), RECORDS[rows[0]][-1]
        if not _entropy(rows):
            nodes.append(
                Node(number, parent, branch, answer, len(rows), "leaf", _ANSWERS.index(answer))
            )
        elif not levels:
            nodes.append(Node(number, parent, branch, "?", len(rows), "pending"))
        else:
            nodes.append(Node(number, parent, branch, ATTRIBUTES[_best(rows)], len(rows), "test"))
            for value, part in _parts(rows, _best(rows)).items():
                grow(part, number, value, levels - 1)

    grow(_ALL, -1, "", depth)
    return TreeDrawing(nodes, "Jogging", gap=50, level=76)


def _row_order(stage: int) -> list[int]:
    attribute = {FIRST_GAIN: 0, SECOND_GAIN: 1}.get(stage, _best(_ALL))
    return (
        [row for part in _parts(_ALL, attribute).values() for row in part]
        if stage > ENTROPY
        else list(_ALL)
    )


def jogging_figure(stage: int, progress: float = 1.0) -> Figure:
    def paint(painter: QPainter, area: QRectF, theme: Theme) -> None:
        area = area.adjusted(20, 10, -12, -6)
        table = QRectF(area.left(), area.top(), min(0.36 * area.width(), 380), area.height())
        _paint_table(painter, table, stage, progress, theme)
        rest = area.adjusted(table.width() + 28, 0, 0, 0)
        lines = arithmetic(stage)
        if stage < ROOT:
            rest.setTop(rest.center().y() - 18 * len(lines))
        widest = max(text_width(line, 18, True) for line in lines)
        size = max(min(int(18 * rest.width() / widest), 18), SMALL)
        for line in lines:
            place, rest = strip(rest, 36)
            write(
                painter,
                place,
                line,
                theme.ink,
                size,
                LEFT,
                bold=line == lines[-1] and 0 < stage < ROOT,
            )
        if stage >= ROOT:
            TreePicture(
                replace(_tree(stage - ROOT + 1), is_on_stage=theme.is_for_projector), rest
            ).paint(painter, theme)

    return paint


def _paint_table(
    painter: QPainter, area: QRectF, stage: int, progress: float, theme: Theme
) -> None:
    pitch, width = min(area.height() / (len(RECORDS) + 1), 40), area.width() / 3.5
    top = area.center().y() - pitch * (len(RECORDS) + 1) / 2

    def cell(line: float, column: int) -> QRectF:
        return QRectF(
            area.left() + max(column - 0.5, 0) * width,
            top + line * pitch,
            width if column else width / 2,
            pitch,
        )

    if stage > ENTROPY:
        column = cell(0, 1 + min(stage - FIRST_GAIN, 1))
        painter.fillRect(column.adjusted(0, 0, 0, pitch * len(RECORDS)), faded(theme.accent, 0.12))
    for column_number, title in enumerate(("Day", *ATTRIBUTES, "Jogging")):
        write(painter, cell(0, column_number), title, theme.ink, BODY + 1, bold=True)
    painter.setPen(pen(theme.line))
    painter.drawLine(cell(1, 0).topLeft(), cell(1, 3).topRight())
    before, now = _row_order(stage - 1), _row_order(stage)
    for row, record in enumerate(RECORDS):
        line = 1 + before.index(row) + (now.index(row) - before.index(row)) * eased(progress)
        colour = theme.class_colour(_ANSWERS.index(record[-1]))
        painter.fillRect(cell(line, 3).adjusted(8, 2, -8, -2), colour)
        for at, text in enumerate((str(row + 1), *record)):
            write(painter, cell(line, at), text, ink_on(colour) if at == 3 else theme.ink, BODY + 1)
