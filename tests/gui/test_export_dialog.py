from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest

from tests.support.driver import LEFT, naming_file, pressing
from tests.support.pixels import Shot, texts_in


def tick(box):
    QTest.mouseClick(box, LEFT, pos=QPoint(8, box.height() // 2))


def fill(box, text):
    box.selectAll()
    QTest.keyClicks(box, text)


def test_the_preview_follows_every_choice_and_the_next_export_remembers(launch):
    app, previews, notes = launch(), [], []

    def for_print(dialog):
        form = dialog.form
        for change in (
            lambda: app.choose(form.medium, "print"),
            lambda: fill(form.width, "120"),
            lambda: fill(form.type_size, "9"),
            lambda: tick(form.legend),
            lambda: tick(form.labels),
            lambda: tick(form.greyscale),
        ):
            change()
            previews.append(Shot(dialog.picture.pixmap().toImage()).pixels)
        notes.append(dialog.note.text())
        pressing("Save")(dialog)

    def sheet(dialog):
        app.choose(dialog.subject, "All steps on one sheet")
        pressing("Save")(dialog)

    for reply, name in (for_print, "graph.svg"), (sheet, "sheet.svg"):
        app.answer(reply, naming_file(Path(name).resolve()))
        app.press("Ctrl+E")
        assert 'width="120mm"' in Path(name).read_text("utf-8")
        assert not {"trap4", "known"} & set(texts_in(name))
    assert len({preview.tobytes() for preview in previews}) == 6
    assert np.ptp(previews[0], axis=2).any()
    assert not np.ptp(previews[-1], axis=2).any()
    assert notes[0].startswith("120 × ")


def test_type_too_large_for_the_width_cannot_be_saved(launch):
    app, seen = launch(), []

    def reply(dialog):
        app.choose(dialog.form.medium, "print")
        fill(dialog.form.type_size, "30")
        pressing("Save")(dialog)
        seen.extend([dialog.isVisible(), dialog.note.text()])
        dialog.reject()

    app.answer(reply)
    app.press("Ctrl+E")
    assert seen == [True, "Type of 30 pt is too large for 85 mm."]


def test_the_next_export_starts_from_the_same_format(launch):
    app = launch()

    def as_pdf(dialog):
        app.choose(dialog.kind, ".pdf")
        pressing("Save")(dialog)

    for reply, name in (as_pdf, "first"), (pressing("Save"), "second"):
        app.answer(reply, naming_file(Path(name).resolve()))
        app.press("Ctrl+E")
        assert Path(f"{name}.pdf").read_bytes().startswith(b"%PDF")
