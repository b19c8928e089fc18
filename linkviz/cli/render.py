"""linkviz render"""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

from linkviz.analysis.outcome import run_and_score
from linkviz.cli.handout import Dark, ready_for_stage
from linkviz.cli.inputs import input_files
from linkviz.cli.options import OptionalProblem, ReadOptions, RunOptions
from linkviz.cli.terminal import note, progress_bar
from linkviz.document.model import Document
from linkviz.draw.export.request import Look, Page, Request
from linkviz.draw.views import DRAWN_WITHOUT_WINDOW, STILLS, VIEWS
from linkviz.formats.files import check_writable
from linkviz.methods.registry import FOR_OPTIMA, method_of
from linkviz.methods.run import UnsettledError
from linkviz.runtime.display import require_libraries
from linkviz.runtime.errors import InputError
from linkviz.runtime.extras import import_extra

_VIEW = f"One of {', '.join(DRAWN_WITHOUT_WINDOW)}. Default: graph, or a lesson's first scene."
_SCENE = "A scene of the document, from 1, as the stage shows it."
_SLIDE = 1920, 1080


def render(
    problem: OptionalProblem = "",
    *,
    output: Annotated[Path, Option("--output", "-o", help="svg, pdf, png, tex, tikz, gif or mp4.")],
    view: Annotated[str, Option(help=_VIEW, show_default=False)] = "",
    scene: Annotated[int | None, Option(help=_SCENE, show_default=False)] = None,
    step: Annotated[int | None, Option(help="How many steps are done, or optima added.")] = None,
    size: Annotated[str, Option(help="In pixels, as in 1920x1080.", show_default=False)] = "",
    width: Annotated[
        float | None, Option(help="For print: in millimetres, as in 85. Crops to the content.")
    ] = None,
    type_size: Annotated[
        float | None, Option(help=f"With --width: in points; {Page.type_size} if left out.")
    ] = None,
    greyscale: Annotated[bool, Option("--greyscale", help="Use no colour.")] = False,
    no_legend: Annotated[bool, Option("--no-legend", help="Leave the legend out.")] = False,
    no_labels: Annotated[bool, Option("--no-labels", help="Leave blocks' labels out.")] = False,
    pages: Annotated[bool, Option("--pages", help="For steps: one step a PDF page.")] = False,
    dark: Dark = False,
    whole: Annotated[
        bool, Option("--whole", help="Show a step in the whole structure, however large.")
    ] = False,
    hide_answer: Annotated[
        bool,
        Option("--hide-answer", help="Show only what the run finds. A film ends by revealing it."),
    ] = False,
    run: RunOptions,
    reading: ReadOptions,
) -> None:
    """Draw a figure or a film, with no display."""
    look = Look(dark, greyscale, not no_legend, not no_labels)
    extent = _read_page(width, type_size, size) or _read_size(size)
    state = {"whole": whole, **({"answer": "hidden"} if hide_answer else {})}
    request = Request(output, view or "graph", step, extent, pages, look, state)
    if request.suffix == ".mp4":
        import_extra("av", "av", "MP4")
    require_libraries(for_window=False)
    from linkviz.draw.export.render import render as draw

    opened, settings = run.prepare(
        problem, reading, FOR_OPTIMA.name if VIEWS[request.view].evidence else ""
    )
    is_plain = request == Request(output, size=extent, look=Look(dark), state={"whole": False})
    is_plain &= not view and run == RunOptions() and not (reading.flip or reading.mask)
    suits_a_scene = is_plain and request.suffix in STILLS and not isinstance(extent, Page)
    if scene is not None and not suits_a_scene:
        raise InputError(
            "A scene is drawn as the stage shows it, as .svg, .pdf or .png. "
            "Of the options for a figure or a run, it takes only --size and --dark."
        )
    if scene is not None or (suits_a_scene and opened.document.is_lesson):
        _draw_scene(problem, opened.document, 1 if scene is None else scene, request, reading)
        return
    request.check(method_of(settings))
    check_writable(
        output,
        input_files(problem, opened.document.problem, settings, run.strings, Path(run.found)),
    )
    with progress_bar() as progress:
        outcome = None
        if view != "structure":
            outcome = run_and_score(opened.document.problem, settings, progress)
            note(f"Seed {settings.seed}.")
        warning = draw(request, opened.document, outcome, progress)
    if warning:
        note(warning)
    if outcome and outcome.doubt:
        raise UnsettledError(outcome.doubt, outcome.run)


def _draw_scene(
    source: str, document: Document, number: int, request: Request, reading: ReadOptions
) -> None:
    from linkviz.gui.handout.writing import write_scene

    if not document.scenes:
        raise InputError("This document has no scenes.")
    if not 1 <= number <= len(document.scenes):
        raise InputError(f"The scene must be from 1 to {len(document.scenes):,}.")
    lecture = ready_for_stage(source, document, request.path, reading)
    size = request.size if isinstance(request.size, tuple) else _SLIDE
    with progress_bar() as progress:
        write_scene(progress, request.path, lecture, number - 1, size, request.look.dark)


def _read_page(width: float | None, type_size: float | None, size: str) -> Page | None:
    if width is None:
        if type_size is not None:
            raise InputError("--type-size needs a --width in millimetres.")
        return None
    if size:
        raise InputError("Give either a --size in pixels or a --width in millimetres.")
    return Page(width) if type_size is None else Page(width, type_size)


def _read_size(text: str) -> tuple[int, int] | None:
    if not text:
        return None
    if not (match := re.fullmatch(r"(\d{1,9})\s*[x×,]\s*(\d{1,9})", text.strip().lower())):
        raise InputError(f"Give the size as in 1920x1080, not “{text}”.")
    return int(match[1]), int(match[2])
