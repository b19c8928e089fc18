"""linkviz render"""

import re
from pathlib import Path
from typing import Annotated

from typer import Option

from linkviz.analysis.outcome import run_and_score
from linkviz.cli.inputs import input_files
from linkviz.cli.options import OptionalProblem, ReadOptions, RunOptions
from linkviz.cli.terminal import note, progress_bar
from linkviz.draw.export.request import Look, Page, Request
from linkviz.draw.views import DRAWN_WITHOUT_WINDOW, VIEWS
from linkviz.formats.files import check_writable
from linkviz.methods.registry import FOR_OPTIMA, method_of
from linkviz.methods.run import UnsettledError
from linkviz.runtime.display import require_libraries
from linkviz.runtime.errors import InputError
from linkviz.runtime.extras import import_extra


def render(
    problem: OptionalProblem = "",
    *,
    output: Annotated[Path, Option("--output", "-o", help="svg, pdf, png, tex, tikz, gif or mp4.")],
    view: Annotated[str, Option(help=f"One of {', '.join(DRAWN_WITHOUT_WINDOW)}.")] = "graph",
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
    dark: Annotated[bool, Option("--dark", help="Use the dark theme.")] = False,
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
    request = Request(output, view, step, extent, pages, look, state)
    if request.suffix == ".mp4":
        import_extra("av", "av", "MP4")
    require_libraries(for_window=False)
    from linkviz.draw.export.render import render as draw

    opened, settings = run.prepare(
        problem, reading, FOR_OPTIMA.name if VIEWS[view].evidence else ""
    )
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
