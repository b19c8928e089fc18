"""The Detect workspace's sidebar."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from linkviz.draw.primitives.figure import Figure
from linkviz.gui.state.consent import with_earlier_consent
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.controls import Choice, check, column, label
from linkviz.gui.widgets.knobs import Knob
from linkviz.gui.widgets.settings_form import SettingsForm
from linkviz.gui.widgets.views import FigureView
from linkviz.methods.custom import code_of
from linkviz.methods.registry import METHODS, OUTSIDE, method_names, shows_optima, title_of

_OPEN = "open a detector"  # which no method is named
_AFTER_THE_START = 500  # ms; looking for plug-ins would hold up the first paint


class DetectSidebar(QWidget):
    def __init__(
        self,
        session: Session,
        runner: Runner,
        listing: Callable[[], Figure],
        set_fine: Callable[[bool], None],
        open_detector: QAction,
    ) -> None:
        super().__init__()
        self._session, self._runner, self._open_detector = session, runner, open_detector
        self._names: list[str] = []
        self.method = Choice({}, self._set_method)
        self.form = SettingsForm(session, runner, self.method)
        self.fine = check("Fine steps", set_fine)
        self.fine.setToolTip("Open each step into its parts (D)")
        self.listing = FigureView(session, listing)
        self._file = label(role="muted", wrap=True)
        parts = self.form, self.fine, self._file, self.listing
        self.setLayout(column(*parts, margin=10, grow=self.listing))
        session.changed.connect(self.refresh)
        QTimer.singleShot(_AFTER_THE_START, self, self._offer_plug_ins)
        self._offer(list(METHODS))

    def refresh(self) -> None:
        settings, method = self._runner.settings, self._runner.method
        found = self._session.document.found
        self._names = list(dict.fromkeys([*self._names, settings.method]))
        titles = {name: title_of(name) for name in self._names if not shows_optima(name)}
        titles.pop(OUTSIDE.name, None)
        titles |= {OUTSIDE.name: found.title} if found else {}
        self.method.offer(titles | {_OPEN: self._open_detector.text()})
        self.method.key = settings.method
        self.fine.setVisible(bool(method.lines_of_parts))
        self.listing.setMinimumHeight(215 if method.pseudocode else 0)
        code = code_of(settings)
        self._file.setVisible(bool(code))
        if code:
            self._file.setText(
                f"This is {code.name} in {code.path.name}. Each save of that file runs it again."
            )

    def knobs(self) -> dict[str, Knob]:
        titles = {name: title for name, title in self.method.titles.items() if name != _OPEN}
        method = Knob("Method", self.method.key, self._set_method, choices=titles)
        return {"method": method} | self.form.knobs()

    def _offer_plug_ins(self) -> None:
        self._offer(method_names())

    def _offer(self, names: list[str]) -> None:
        """A detector that has been opened stays in the list."""
        self._names = list(dict.fromkeys([*self._names, *names]))
        self.refresh()

    def _set_method(self, name: str) -> None:
        session = self._session
        if name == _OPEN:
            self._open_detector.trigger()
        elif name != self._runner.settings.method:
            with session.reporting_errors():
                settings = session.document.settings_for(name)
                # A file that only a document has named is not agreed to by choosing it here.
                document = session.document.with_settings(replace(settings, agreed=""))
                session.edit(f"Switch to {title_of(name)}", with_earlier_consent(document))
        self.refresh()
