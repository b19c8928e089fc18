"""Decision trees: which nodes to show, where they go, and how they are painted."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from linkviz.analysis.outcome import Outcome
from linkviz.draw.primitives.figure import (
    NO_BRUSH,
    NO_PEN,
    Camera,
    Figure,
    Key,
    above_legend,
    bounds,
    box,
    keys_on_stage,
    least_size,
    paint_legend,
    signed,
    swatch,
    text_width,
    write,
    write_variable,
)
from linkviz.draw.primitives.links import paint_marks
from linkviz.draw.primitives.theme import SMALL, Theme, faded, ink_on, pen
from linkviz.methods.evidence.decision_tree import LEAF, StepDetail, Tree
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Floats

_RADIUS = 14.0
_LARGEST_FIT, _LARGEST_ON_STAGE = 1.6, 2.2
STAGE_ZOOM = 0.92  # the least at which the stage's type fits the nodes
_HIDING = "wrong split inside"


class Node(NamedTuple):
    number: int  # in the whole tree
    parent: int  # as a place in the drawing's list; −1 for the root
    branch: str
    label: str
    strings: int
    kind: str  # test, wrong (a test of no true partner), leaf, folded or pending
    colour: int = -1  # a leaf's class; −1 if it has none
    hidden_wrong: int = 0  # of a folded node: the wrong splits in its branch, its own included


@dataclass(frozen=True, eq=False)
class TreeDrawing:
    nodes: list[Node]  # parents first
    leaf_meaning: str = "df"
    wrong_meaning: str = "no true partner"
    gap: float = 5  # between subtrees
    level: float = 48  # from a node to its children
    is_on_stage: bool = False  # where counts are as large as labels

    @cached_property
    def widths(self) -> list[float]:
        return [
            max(
                2 * _RADIUS - 4,
                min(
                    text_width(node.label, 13)
                    + (20 if len(node.label) > 3 and node.kind != "leaf" else 6),
                    120,
                ),
            )
            for node in self.nodes
        ]

    @cached_property
    def positions(self) -> Floats:
        """Reingold and Tilford's tidy layout: subtrees slide together until their edges meet."""
        children: list[list[int]] = [[] for _ in self.nodes]
        for index, node in enumerate(self.nodes[1:], start=1):
            children[node.parent].append(index)
        offsets = [0.0] * len(self.nodes)
        edges: dict[int, list[tuple[float, float]]] = {}  # by depth below a node: left and right
        for index in reversed(range(len(self.nodes))):
            joint: list[tuple[float, float]] = []
            for child in children[index]:
                own = edges.pop(child)
                overlap = (
                    right - left + self.gap
                    for (_, right), (left, _) in zip(joint, own, strict=False)
                )
                shift = offsets[child] = max(overlap, default=0)
                shifted = [(left + shift, right + shift) for left, right in own]
                both = [(old[0], new[1]) for old, new in zip(joint, shifted, strict=False)]
                joint = both + joint[len(both) :] + shifted[len(both) :]
            joint = joint or [(-1.0, 1.0)]  # keeps other branches off the count below a leaf
            middle = offsets[children[index][-1]] / 2 if children[index] else 0
            for child in children[index]:
                offsets[child] -= middle
            node = self.nodes[index]
            of_count = text_width(f"{node.strings:,}", SMALL + 1) * self.is_on_stage
            half = max(self.widths[index], text_width(node.branch, 11), of_count) / 2 + 2
            edges[index] = [
                (-half, half),
                *((left - middle, right - middle) for left, right in joint),
            ]
        positions = np.zeros((len(self.nodes), 2))
        for index, node in enumerate(self.nodes[1:], start=1):
            positions[index] = positions[node.parent] + (offsets[index], self.level)
        return positions


def opened_nodes(tree: Tree, most: int, through: int | None = None) -> set[int]:
    """The top `most` tests of a tree, and those on the way to one node."""
    tests = np.flatnonzero(tree.tests != LEAF)
    opened = set(tests[np.argsort(tree.depth[tests], kind="stable")[:most]].tolist())
    return opened if through is None else opened.union(tree.path(through))


def step_drawing(
    problem: Problem,
    outcome: Outcome,
    detail: StepDetail,
    opened: Collection[int],
    grown_to: int | None = None,
) -> TreeDrawing:
    """A step's tree. Tests that are not `opened` are folded, and nodes past `grown_to` pending."""
    tree, values = detail.tree, detail.class_values
    true = outcome.true_partners(detail.variable)
    nodes: list[Node] = []
    is_wrong = np.zeros(len(tree.tests), bool)
    if true is not None:
        is_wrong = ~np.isin(tree.tests, [LEAF, detail.variable, *true])
    wrong_in_branch = tree.branch_sums(is_wrong)
    places = {-1: -1}
    for number, (parent, tested) in enumerate(
        zip(tree.parent.tolist(), tree.tests.tolist(), strict=True)
    ):
        if parent not in places:
            continue
        branch = str(tree.branch(number)) if number else ""
        node = Node(number, places[parent], branch, "?", int(tree.size[number]), "pending")
        if tested == LEAF:
            classes = np.unique(detail.classes[tree.rows_of(number)]).tolist()
            pure = len(classes) == 1
            label = signed(values[classes[0]]) if pure else "mixed" if classes else "none"
            node = node._replace(kind="leaf", label=label, colour=classes[0] if pure else -1)
        elif grown_to is None or number <= grown_to:
            node = node._replace(label=problem.name(tested))
            if number in opened:
                node = node._replace(kind="wrong" if is_wrong[number] else "test")
                places[number] = len(nodes)
            else:
                node = node._replace(kind="folded", hidden_wrong=int(wrong_in_branch[number]))
        nodes.append(node)
    return TreeDrawing(nodes, wrong_meaning=f"no {problem.truth_word} partner")


class TreePicture:
    def __init__(self, drawing: TreeDrawing, area: QRectF, camera: Camera | None = None) -> None:
        self.drawing, self._whole = drawing, area
        self._kinds = {node.kind for node in drawing.nodes if not node.hidden_wrong}
        self._kinds |= {"hiding" for node in drawing.nodes if node.hidden_wrong}
        keys = self._key_texts()
        self.area = above_legend(
            area, keys_on_stage(keys, area.width()) if drawing.is_on_stage else keys
        )
        margin = max(drawing.widths) / 2 + 6
        # The tree stretches toward the shape of the area.
        width, height = np.ptp(drawing.positions, axis=0) + 1e-9
        spare = self.area.width() * (height + 52) / max(self.area.height(), 1) - 2 * margin - 12
        stretch = max(spare, 1) / width
        self.positions = drawing.positions * np.clip(
            [stretch, 0.85 / stretch], 1, [1.7, 1.7 + len(drawing.nodes) / 400]
        )
        world = bounds(self.positions, 0).adjusted(-margin, -20, margin, 32)
        largest = _LARGEST_ON_STAGE if drawing.is_on_stage else _LARGEST_FIT
        self.camera = camera or Camera.fitting(world, self.area.adjusted(4, 2, -4, 0), largest)
        self.points = self.camera.to_screen(self.positions, self.area)

    def node_at(self, point: QPointF) -> Node | None:
        distance = np.linalg.norm(self.points - point.toTuple(), axis=1)
        near = distance.min() <= max(1.2 * _RADIUS * self.camera.zoom, 5)
        return self.drawing.nodes[int(distance.argmin())] if near else None

    def paint(
        self,
        painter: QPainter,
        theme: Theme,
        selected: int | None = None,
        lit: Collection[str] = (),
    ) -> None:
        """`selected` is a node, and `lit` holds the labels of the selected variables."""
        nodes, zoom, reach = self.drawing.nodes, self.camera.zoom, 4 * _RADIUS * self.camera.zoom
        painter.save()
        painter.setClipRect(self._whole)
        points = [QPointF(x, y) for x, y in self.points.tolist()]
        painter.setPen(pen(theme.line, 1.3 * zoom if zoom > 0.7 and len(nodes) < 300 else 1))
        painter.drawLines(
            [QLineF(points[n.parent], at) for n, at in zip(nodes[1:], points[1:], strict=True)]
        )
        visible = self._whole.adjusted(-reach, -reach, reach, reach)
        for node, at, width in zip(nodes, points, self.drawing.widths, strict=True):
            if visible.contains(at):
                if zoom > (STAGE_ZOOM if least_size(painter) else 0.55) and node.branch:
                    self._paint_branch(painter, node, (at + points[node.parent] * 1.1) / 2.1, theme)
                if node.number == selected or (node.label in lit and node.kind != "leaf"):
                    painter.setPen(NO_PEN)
                    painter.setBrush(
                        faded(theme.halo if node.number == selected else theme.accent, 0.55)
                    )
                    halo = box(
                        at.x(),
                        at.y(),
                        (max(width, 2 * _RADIUS) + 11) * zoom + 2,
                        (2 * _RADIUS + 11) * zoom + 2,
                    )
                    painter.drawRoundedRect(halo, halo.height() / 2, halo.height() / 2)
                self._paint_node(painter, node, at, width, theme)
        paint_legend(painter, self._whole, self._keys(theme), theme)
        painter.restore()

    def _paint_branch(self, painter: QPainter, node: Node, at: QPointF, theme: Theme) -> None:
        size = max(round(11 * self.camera.zoom), least_size(painter))
        tag = box(at.x(), at.y(), text_width(node.branch, size) + 4, size + 1)
        painter.fillRect(tag, QColor(theme.paper))
        write(painter, tag, node.branch, theme.muted, size)

    def _paint_node(
        self, painter: QPainter, node: Node, at: QPointF, width: float, theme: Theme
    ) -> None:
        zoom, (x, y) = self.camera.zoom, at.toTuple()
        radius, ink = _RADIUS * zoom, QColor(theme.wrong if node.kind == "wrong" else theme.ink)
        if node.kind == "leaf":
            fill = theme.class_colour(node.colour) if node.colour >= 0 else QColor(theme.rule)
            shape, ink = box(x, y, width * zoom, 1.5 * radius), ink_on(fill)
            painter.setPen(NO_PEN)
            painter.setBrush(fill)
            painter.drawRoundedRect(shape, 3 * zoom, 3 * zoom)
        else:
            shape = box(x, y, max(width * zoom, 2 * radius), 2 * radius)
            painter.setPen(pen(ink, max(1.4 * zoom, 1), [3, 3] if node.kind == "pending" else None))
            if node.kind == "folded":
                _paint_fold(painter, at, radius, bool(node.hidden_wrong), theme)
            painter.setBrush(QColor(theme.paper))
            painter.drawRoundedRect(shape, radius, radius)
        if node.hidden_wrong:  # at any zoom, since it tells where to look
            corner = np.array([[x + 0.8 * radius, y + 1.25 * radius]])
            paint_marks(painter, "spurious", corner, max(4 * zoom, 2.5), theme)
        if zoom < (STAGE_ZOOM if least_size(painter) else 0.4):
            return
        write_variable(
            painter,
            shape.adjusted(1, 0, -1, 0),
            node.label,
            ink,
            round((13 if node.kind == "leaf" else 15) * zoom),
        )
        if node.kind == "wrong":
            paint_marks(
                painter, "spurious", np.array([[shape.right(), shape.top()]]), 3.5 * zoom, theme
            )
        if zoom > 0.7 and node.kind in ("leaf", "folded", "pending"):
            below = y + radius * {"leaf": 1.25, "folded": 2.1, "pending": 1.5}[node.kind]
            write(
                painter,
                box(x, below, 60 * zoom, 12),
                f"{node.strings:,}",
                theme.muted,
                round(10 * zoom),
            )

    def _key_texts(self) -> list[str]:
        texts = {
            "leaf": f"{self.drawing.leaf_meaning} (count below)",
            "wrong": self.drawing.wrong_meaning,
            "folded": "folded",
            "hiding": _HIDING,
        }
        kinds = self._kinds if self.drawing.is_on_stage else self._kinds | {"leaf"}
        return [text for kind, text in texts.items() if kind in kinds]

    def _keys(self, theme: Theme) -> list[Key]:
        def cross(painter: QPainter, area: QRectF) -> None:
            paint_marks(
                painter, "spurious", np.array([[area.right() - 6, area.center().y()]]), 4, theme
            )

        def fold(painter: QPainter, area: QRectF, hides_wrong: bool = False) -> None:
            painter.setPen(pen(theme.ink))
            _paint_fold(painter, QPointF(area.right() - 10, area.top() + 4), 7, hides_wrong, theme)
            painter.setBrush(NO_BRUSH)
            if hides_wrong:
                corner = np.array([[area.right() - 2, area.top() + 13]])
                paint_marks(painter, "spurious", corner, 3.5, theme)

        hiding = partial(fold, hides_wrong=True)
        samples: dict[str, Callable[[QPainter, QRectF], None]]
        samples = {self.drawing.wrong_meaning: cross, "folded": fold, _HIDING: hiding}
        return [(text, samples.get(text, swatch(theme.line))) for text in self._key_texts()]


def _paint_fold(
    painter: QPainter, top: QPointF, radius: float, hides_wrong: bool, theme: Theme
) -> None:
    painter.setBrush(faded(theme.wrong, 0.3) if hides_wrong else QColor(theme.rule))
    feet = [top + QPointF(side * radius, 1.6 * radius) for side in (-1, 1)]
    painter.drawPolygon(QPolygonF([top, *feet]))


def tree_figure(drawing: TreeDrawing, selected: int | None = None) -> Figure:
    return lambda painter, area, theme: TreePicture(drawing, area).paint(painter, theme, selected)
