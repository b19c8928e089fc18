"""linkviz handout"""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from linkviz.cli.inputs import input_files
from linkviz.cli.options import ReadOptions
from linkviz.cli.terminal import progress_bar
from linkviz.document.model import Document, Scene
from linkviz.draw.views import HANDOUTS
from linkviz.formats.files import check_writable
from linkviz.methods.registry import shows_optima
from linkviz.runtime.display import require_libraries
from linkviz.runtime.errors import InputError

Dark = Annotated[bool, Option("--dark", help="Use the dark theme.")]
_DOCUMENT = "A saved lecture, a lesson (lesson-3), or any PROBLEM, whose run becomes one scene."


def handout(
    document: Annotated[str, Argument(metavar="DOCUMENT", help=_DOCUMENT, show_default=False)],
    *,
    output: Annotated[Path, Option("--output", "-o", help="html or pdf.")],
    dark: Dark = False,
    reading: ReadOptions,
) -> None:
    """Write a document's scenes as a web page that plays them, or as slides."""
    if output.suffix.lower() not in HANDOUTS.values():
        raise InputError(f"A handout can be written as .html or .pdf, not “{output.suffix}”.")
    require_libraries(for_window=False)
    lecture = reading.open(document).document
    if not lecture.scenes:
        workspace = "optima" if shows_optima(lecture.default_settings.method) else "detect"
        scene = Scene(lecture.content, workspace=workspace, advance="step")
        lecture = replace(lecture, scenes=(scene,))
    lecture = ready_for_stage(document, lecture, output, reading)
    from linkviz.gui.handout.writing import write_handout

    with progress_bar() as progress:
        write_handout(progress, output, lecture, dark)


def ready_for_stage(source: str, lecture: Document, output: Path, reading: ReadOptions) -> Document:
    contents = [scene.document for scene in lecture.scenes]
    check_writable(output, [p for c in contents for p in input_files(source, c.problem, c.run)])
    return lecture.with_each_scene(Document.with_consent) if reading.run_code else lecture
