from PySide6.QtCore import QPoint, QRect


def place(widget, window):
    return QRect(widget.mapTo(window, QPoint()), widget.size())


def test_a_notice_floats_over_the_canvas_and_moves_nothing(launch):
    app = launch()
    before = place(app.canvas, app.window)
    app.press("Ctrl+Shift+C")
    notice = app.window.notice
    assert notice.isVisible()
    assert "copied" in notice.text.text()
    assert place(app.canvas, app.window) == before
    assert before.contains(place(notice, app.window))


def test_a_longer_notice_grows_to_hold_its_text(launch):
    app = launch()
    for text in "Short.", "Many more words than before. " * 12:
        app.session.noticed.emit(text, True)
        app.settle()
    label = app.window.notice.text
    assert label.height() >= label.heightForWidth(label.width()) > 3 * label.fontMetrics().height()
