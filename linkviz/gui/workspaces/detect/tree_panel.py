"""The Tree panel: the step's decision tree, with the matrix and gains below."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QResizeEvent

from linkviz.draw.figures.bars import gains_figure
from linkviz.draw.figures.tree import (
    STAGE_ZOOM,
    TreeDrawing,
    TreePicture,
    opened_nodes,
    step_drawing,
    tree_figure,
)
from linkviz.draw.primitives.figure import Camera, Figure, message
from linkviz.draw.primitives.theme import Theme
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.playhead import Playhead
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import column, framed, row
from linkviz.gui.widgets.divider import Divider
from linkviz.gui.widgets.views import FigureView, ZoomView
from linkviz.gui.workspaces.detect.inspector import Inspector
from linkviz.gui.workspaces.detect.matrix_view import MatrixView
from linkviz.gui.workspaces.panel import Panel
from linkviz.methods.evidence.decision_tree import LEAF, StepDetail

_READABLE_ZOOM = 0.72
_MOST_OPENED = 5000


class TreeView(ZoomView[TreePicture]):
    """A large tree opens as far as stays readable. A double click folds or unfolds a node."""

    MOST_ZOOM = 3.0

    def __init__(self, session: Session, runner: Runner, inspector: Inspector) -> None:
        super().__init__(session, lambda: self._paint)
        self._runner, self._inspector = runner, inspector
        self._detail: StepDetail | None = None
        self._opened: set[int] = set()
        self._revealed: tuple[StepDetail, int] | None = None
        self._sized_for = self.size()
        self._is_held = False  # as a scene has it, at any size
        self._drawn: tuple[object, TreeDrawing] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setToolTip(
            "Click a node to see its gains. Double-click a node to fold or unfold it,\nand "
            "the background to unfold everything or fold it again."
        )

    def drawing(self) -> TreeDrawing | None:
        detail = self._inspector.detail
        node = self._inspector.node
        grown_to = self._inspector.grown_to
        if not detail or not self._inspector.has_begun:
            return None
        if detail is not self._detail or (self.size() != self._sized_for and not self._is_held):
            self._detail, self._sized_for, self._is_held = detail, self.size(), False
            self.camera = self._revealed = None
            self._opened = self._readable(detail)
        if node and (detail, node) != self._revealed and not self._inspector.is_growing_the_rest:
            self._revealed = detail, node
            if self._is_on_stage:  # other branches fold, to make room for this one
                self._opened = self._readable(detail, node)
            self._opened.update(detail.tree.path(node))
        key = detail, frozenset(self._opened), grown_to, self._is_on_stage
        if not self._drawn or self._drawn[0] != key:
            self._drawn = key, self._draw(detail, self._opened, grown_to)
        return self._drawn[1]

    def state(self) -> ViewState:
        """A tree that has opened by itself keeps nothing, and so opens to suit another screen."""
        if not self.drawing() or not (detail := self._detail):
            return {}
        node = self._inspector.node
        usual = self._readable(detail) | set(detail.tree.path(node) if node else ())
        if not self.camera and not self._is_held and self._opened == usual:
            return {}
        return {"nodes": [node + 1 for node in sorted(self._opened)], "zoom": self.seen}

    def set_state(self, state: ViewState) -> None:
        self._detail = None
        if self.drawing() and self._inspector.detail:
            nodes, size = state["nodes"], len(self._inspector.detail.tree.tests)
            if nodes is not None:
                self._opened = {number - 1 for number in nodes if number <= size}
            self.seen, self._is_held = state["zoom"], nodes is not None or bool(state["zoom"])

    def _draw(
        self, detail: StepDetail, opened: set[int], grown_to: int | None = None
    ) -> TreeDrawing:
        assert self._inspector.outcome
        drawing = step_drawing(
            self._runner.problem, self._inspector.outcome, detail, opened, grown_to
        )
        return replace(drawing, is_on_stage=self._is_on_stage)

    @property
    def _is_on_stage(self) -> bool:
        return self.session.theme.is_for_projector

    def _readable(self, detail: StepDetail, through: int | None = None) -> set[int]:
        least = STAGE_ZOOM if self._is_on_stage else _READABLE_ZOOM
        for most in 63, 31, 23, 15, 11, 7, 5, 3, 1:
            opened = opened_nodes(detail.tree, most, through)
            if TreePicture(self._draw(detail, opened), self.area).camera.zoom >= least:
                break
        return opened

    def picture(self) -> TreePicture | None:
        drawing = self.drawing()
        if not drawing:
            return None
        picture = TreePicture(drawing, self.area, self.camera)
        numbers = [node.number for node in drawing.nodes]
        least, close = (STAGE_ZOOM, 1.0) if self._is_on_stage else (0.55, 0.85)
        if not self.camera and picture.camera.zoom < least and self._inspector.node in numbers:
            x, y = picture.positions[numbers.index(self._inspector.node)]
            picture = TreePicture(drawing, self.area, Camera(x, y, close))
        return picture

    def clicked(self, point: QPointF) -> None:
        if picture := self.picture():
            node = picture.node_at(point)
            self._pick(node.number if node else None)

    def _pick(self, node: int | None) -> None:
        assert self._detail
        tested = LEAF if node is None else int(self._detail.tree.tests[node])
        self._inspector.pick(self._detail.step, node)
        self.session.select(frozenset({tested} - {LEAF}))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (picture := self.picture()) and self._detail:
            if node := picture.node_at(self.place(event)):
                self._opened ^= {node.number}
            else:
                everything = opened_nodes(self._detail.tree, _MOST_OPENED)
                self._opened = (
                    self._readable(self._detail) if self._opened >= everything else everything
                )
                self.camera = None
            self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = {Qt.Key.Key_Down: 1, Qt.Key.Key_Up: -1}.get(Qt.Key(event.key()))
        if step and self._detail:
            node = self._inspector.node
            self._pick(0 if node is None else (node + step) % len(self._detail.tree.tests))
        else:
            super().keyPressEvent(event)

    def _paint(self, painter: QPainter, area: QRectF, theme: Theme) -> None:
        if picture := self.picture():
            lit = {self.session.document.problem.name(v) for v in self.session.selection.variables}
            picture.paint(painter, theme, self._inspector.node, lit)
        else:
            message("Each step grows a decision tree, which appears here.")(painter, area, theme)


class TreePanel(Panel):
    def __init__(
        self,
        session: Session,
        runner: Runner,
        playhead: Playhead,
        inspector: Inspector,
        matrix: MatrixView,
    ) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._playhead, self._inspector = playhead, inspector
        self.tree = TreeView(session, runner, inspector)
        self.matrix = matrix
        self.gains = FigureView(session, self._gains)
        self._gains_drawn: tuple[object, Figure] | None = None
        below = row(matrix, self.gains, spacing=0)
        below.setStretch(0, 4)
        below.setStretch(1, 5)
        self._below = framed(below)
        self._splitter = split = Divider(self.tree, self._below, share=0.66)
        self.setLayout(column(split))
        self.kept = {"split": split, "matrix_zoom": matrix}
        self.keep_off_stage(matrix)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The stage is low, so the gains go beside the tree wherever they can."""
        is_beside = self.is_on_stage and self.is_wide
        way = Qt.Orientation.Horizontal if is_beside else Qt.Orientation.Vertical
        if way != self._splitter.orientation():
            self._splitter.setOrientation(way)
            self._splitter.divide()
            self.refresh()

    @property
    def is_waiting(self) -> bool:
        return self._inspector.is_waiting

    def state(self) -> ViewState:
        return {**super().state(), **self._inspector.state(), **self.tree.state()}

    def set_state(self, state: ViewState) -> None:
        super().set_state(state)
        self._inspector.set_state(state)
        self.tree.set_state(state)

    def refresh(self) -> None:
        self.gains.setVisible(bool(self._inspector.detail and self._playhead.position))
        # On stage the gains take height from the tree only while it grows, and is still low.
        has_room = self.is_wide or self._playhead.part is not None
        self._below.setHidden(self.is_on_stage and (self._inspector.node is None or not has_room))

    def figures(self) -> dict[str, Figure]:
        if drawing := self.tree.drawing():
            return {
                "Decision tree": tree_figure(drawing, self._inspector.node),
                "Gains": self._gains(),
            }
        return {}

    def _gains(self) -> Figure:
        detail = self._inspector.detail
        outcome = self._inspector.outcome
        node = self._inspector.node
        if not detail or not outcome or (node is None and self._playhead.part is not None):
            return message("")
        if node is None:  # the first real choice, since the root is given
            node = int((detail.tree.tests[1:] != LEAF).argmax()) + 1
        if not self._gains_drawn or self._gains_drawn[0] != (detail, node):
            self._gains_drawn = (
                (detail, node),
                gains_figure(self._runner.problem, outcome, detail, node),
            )
        return self._gains_drawn[1]
