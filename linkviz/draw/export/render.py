"""Any view of a document or a run, into a file, with no window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from linkviz.analysis.experiments.plan import Row
from linkviz.analysis.experiments.summary import summarise
from linkviz.analysis.hiding import without_blocks, without_score
from linkviz.analysis.narration import verdict
from linkviz.analysis.outcome import Outcome
from linkviz.analysis.score import score_run
from linkviz.analysis.sorting import DEFAULT_SORTING, row_order
from linkviz.document.layout import as_array, laid_out
from linkviz.document.layout.gathering import Gathering, arranges_itself, gather
from linkviz.document.model import Document
from linkviz.draw.export.files import (
    DEFAULT_SIZE,
    FILM_SIZE,
    require_application,
    save_figure,
    save_film,
    theme_for,
)
from linkviz.draw.export.request import Request
from linkviz.draw.export.sequences import (
    captioned,
    film_shots,
    reveal_shots,
    sheet_figure,
    step_figure,
)
from linkviz.draw.export.tikz import as_document, graph_tikz, tree_tikz
from linkviz.draw.figures.framing import framed_figure
from linkviz.draw.figures.graph_frame import (
    GraphFrame,
    groups_frame,
    result_frame,
    run_frame,
    structure_layers,
)
from linkviz.draw.figures.heatmap_picture import heatmap_figure
from linkviz.draw.figures.heatmaps import heatmaps_of
from linkviz.draw.figures.learning import learning_figure
from linkviz.draw.figures.matrix import run_matrix
from linkviz.draw.figures.matrix_picture import matrix_figure
from linkviz.draw.figures.quiz import hidden_frame, revealed_frame
from linkviz.draw.figures.sweep_charts import growth_chart
from linkviz.draw.figures.tree import TreeDrawing, opened_nodes, step_drawing, tree_figure
from linkviz.draw.primitives.cells import RowOrder
from linkviz.draw.primitives.chart_view import chart_figure
from linkviz.draw.primitives.figure import Figure
from linkviz.draw.primitives.hulls import Outlines
from linkviz.draw.view_state import ViewState
from linkviz.draw.views import FILMS, TEX, VIEWS
from linkviz.formats.files import write_text
from linkviz.methods.running import step_detail
from linkviz.runtime import limits
from linkviz.runtime.errors import InputError
from linkviz.runtime.progress import Progress, silent
from linkviz.runtime.words import count

_MOST_PAGES = 2000
_TESTS_SHOWN = 31


def render(
    request: Request, document: Document, outcome: Outcome | None, progress: Progress = silent
) -> str:
    """Returns a warning, if there is one."""
    if outcome:
        request.check(outcome.method, outcome.run)
    require_application()
    figures, theme = Figures(document, outcome, request.state), theme_for(request.look)
    step = figures.checked_step(request)
    if request.suffix in TEX:
        picture = (
            tree_tikz(figures.tree(step), theme)
            if request.view == "tree"
            else graph_tikz(figures.graph(step), theme)
        )
        write_text(request.path, as_document(picture) if request.suffix == ".tex" else picture)
    elif request.suffix in FILMS:
        save_film(
            figures.film(request.view, step, progress),
            request.path,
            request.size if isinstance(request.size, tuple) else FILM_SIZE,
            theme,
        )
    else:
        pages = figures.pages(step) if request.pages else [figures.still(request.view, step)]
        return save_figure(pages, request.path, request.size or DEFAULT_SIZE, theme)
    return ""


def render_sweep(request: Request, rows: Sequence[Row], measure: str, x_label: str) -> None:
    require_application()
    by_power = measure == "evaluations" or x_label != "variables"
    chart = growth_chart(
        summarise(rows, measure), measure, x_label, "power" if by_power else "log", log_y=by_power
    )
    save_figure([chart_figure(chart)], request.path, request.size or DEFAULT_SIZE)


class Figures:
    """The figures of a run or, with none, of the structure. A `step` of None means the end."""

    def __init__(
        self,
        document: Document,
        outcome: Outcome | None,
        state: ViewState | None = None,
        gathering: Gathering | None = None,
    ) -> None:
        """A `gathering` that is at hand need not be worked out again."""
        self._document, self._problem, self._outcome = document, document.problem, outcome
        self._state = {"order": DEFAULT_SORTING, **(state or {})}
        self._answer, self._gathering = self._state.get("answer", "shown"), gathering
        if outcome and self._answer == "hidden":
            self._problem, self._outcome = without_blocks(self._problem), without_score(outcome)
        self._steps = (outcome.run.steps or len(outcome.run.optima or ())) if outcome else 0

    @property
    def outcome(self) -> Outcome:
        assert self._outcome
        return self._outcome

    @cached_property
    def base(self) -> GraphFrame:
        positions = as_array(laid_out(self._document).positions)
        outlines, is_whole = [Outlines.of_blocks(self._problem)], self._state.get("whole")
        base = GraphFrame(self._problem, positions, outlines=outlines, closes_up=not is_whole)
        is_quiz = self._answer != "shown"
        if not self._outcome or not (is_quiz or arranges_itself(self._document)):
            return base
        gathering = self._gathering or gather(self._outcome.run, is_quiz)
        base = replace(base, positions=gathering.at(0), gathering=gathering)
        return hidden_frame(base) if is_quiz else base

    def checked_step(self, request: Request) -> int | None:
        is_of_one_step = request.view in ("tree", "learning")
        least = int(bool(self._outcome and self.outcome.run.optima) or is_of_one_step)
        if request.step is not None and not least <= request.step <= self._steps:
            raise InputError(f"The step must be from {least} to {self._steps:,}.")
        return request.step

    def graph(self, step: int | None) -> GraphFrame:
        if not self._outcome:
            return replace(self.base, layers=structure_layers(self._problem, self._problem.truth))
        if not self.outcome.run.steps and self.outcome.run.optima:
            return groups_frame(self.base, self.outcome)
        return (
            result_frame(self.base, self.outcome)
            if step is None
            else run_frame(self.base, self.outcome, step)
        )

    def tree(self, step: int | None) -> TreeDrawing:
        detail = step_detail(self._problem, self.outcome.run, (step or 1) - 1)
        return step_drawing(
            self._problem, self.outcome, detail, opened_nodes(detail.tree, _TESTS_SHOWN)
        )

    def still(self, view: str, step: int | None) -> Figure:
        if view in ("graph", "structure"):
            return framed_figure(self.graph(step))
        if view == "tree":
            return tree_figure(self.tree(step))
        if view == "learning":
            if not self._steps:
                raise InputError("This run found no term of two or more variables.")
            return learning_figure(self._problem, self.outcome.run, (step or 1) - 1)
        position = self._steps if step is None else step
        if view == "steps":
            return sheet_figure(self.base, self.outcome, position)
        state = VIEWS[view].completed(self._state)
        if view == "matrix":
            order = RowOrder(row_order(self._problem, self.outcome, state["order"]))
            matrix = replace(run_matrix(self._problem, self.outcome, position), order=order)
            return matrix_figure(matrix.as_result() if step is None else matrix)
        maps = heatmaps_of(self._problem, self.outcome, state, step, view == "dendrogram")
        return heatmap_figure(maps)

    def pages(self, step: int | None) -> list[Figure]:
        last = self._steps if step is None else step
        limits.require(last, _MOST_PAGES, "pages")
        return [
            step_figure(self.base, self.outcome, position)
            for position in range(min(last, 1), last + 1)
        ]

    def film(self, view: str, step: int | None, progress: Progress) -> Iterator[tuple[Figure, int]]:
        last = self._steps if step is None else step

        def figure_at(position: int, share: float) -> Figure:
            progress(position / max(last, 1), "Drawing the film")
            if view == "heatmaps":
                return captioned(self.still(view, position), count(position, "optimum", "optima"))
            if view == "matrix":
                return self.still(view, position)
            return step_figure(self.base, self.outcome, position, share)

        ends_on_result = step is None and view in ("graph", "steps")
        yield from film_shots(figure_at, last + ends_on_result, animated=view != "heatmaps")
        if ends_on_result and self._answer == "hidden":
            yield from self._reveal()

    def _reveal(self) -> Iterator[tuple[Figure, int]]:
        run, state = self.outcome.run, self._state | {"answer": "revealed"}
        scored = Outcome(run, score_run(self._document.problem, run))
        frame = Figures(self._document, scored, state, self.base.gathering).graph(None)

        def figure_at(shown: float) -> Figure:
            revealed = revealed_frame(frame, scored, run.steps, shown=shown)
            return captioned(framed_figure(revealed), verdict(scored))

        return reveal_shots(figure_at) if scored.score else iter(())
