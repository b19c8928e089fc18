"""What counts as the user's work in a document, and so must not be lost."""

from dataclasses import replace

from linkviz.document.model import Document, Scene


def work_in(now: Document, before_lesson: Document | None) -> Document:
    """The document, with any work that a scene is standing in for."""
    scenes = now.scenes
    if before_lesson and is_in_a_scene(now, scenes) and not is_in_a_scene(before_lesson, scenes):
        return replace(before_lesson, title=now.title, notes=now.notes, scenes=scenes)
    return now


def is_unsaved(now: Document, saved: Document, has_a_file: bool) -> bool:
    """Turning the knobs of an example, or paging through a lesson, is not work to save."""
    if now == saved:
        return False
    if now.scenes != saved.scenes or now.title not in (saved.title, ""):
        return True
    if now.content in (scene.document for scene in saved.scenes):
        return False
    known = [saved, *(scene.document for scene in saved.scenes)]
    return has_a_file or _edited_parts(now) not in map(_edited_parts, known)


def is_in_a_scene(document: Document, scenes: tuple[Scene, ...]) -> bool:
    return any(_edited_parts(document) == _edited_parts(scene.document) for scene in scenes)


def _edited_parts(document: Document) -> tuple[object, ...]:
    """The settings that suit a user's own function are work too, but a seed is not."""
    problem = document.problem
    settings = (document.run, document.optima) if problem.box else ()
    return (
        problem.variables,
        problem.blocks,
        problem.names,
        document.positions,
        document.pinned,
        document.optima.strings,
        document.found,
        [replace(method_settings, seed=None) for method_settings in settings],
    )
