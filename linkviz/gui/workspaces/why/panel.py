"""The Why? panel, which shows one place at a time and keeps it in step with the selection."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QWidget

from linkviz.draw.figures.witnesses import describe_witness
from linkviz.draw.view_state import ViewState
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Activity
from linkviz.gui.widgets.controls import (
    button,
    clear,
    column,
    framed,
    label,
    row,
    scrolling,
    show_at_once,
)
from linkviz.gui.widgets.values import set_values, values_of
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.panel import Panel
from linkviz.gui.workspaces.why import sentences
from linkviz.gui.workspaces.why.cards import apply_remedy, cause_card, pattern_card
from linkviz.gui.workspaces.why.lists import LinkList, VariableList
from linkviz.gui.workspaces.why.place import Group, Place
from linkviz.methods.evidence.witness import Witness
from linkviz.methods.findings import HANDFUL, Bar, Explanation, Finding, Pattern, ranked_variables
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.runtime.arrays import Link
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count, shortened

_WORST_OFFERED = 3  # variables, as buttons that share one row
_LONGEST_NAME, _LONGEST_TITLE = 10, 26  # characters on a button, for the same reason
_CAUSES_ON_STAGE, _PATTERNS_ON_STAGE = 2, 3
_MOST_FOR_CARDS = 0.62  # of the panel's height, where a list needs the rest


class WhyPanel(Panel):
    finding_picked = Signal(int, int)

    def __init__(
        self, session: Session, runner: Runner, show_tree: Callable[[], None] | None = None
    ) -> None:
        """`show_tree` opens the Tree panel, in a workspace that has one."""
        super().__init__()
        self._session, self._runner, self.show_tree = session, runner, show_tree
        self.place, self._selection, self._is_selecting = Place(), session.selection, False
        self._shown: object = None
        self._testing = session.slot("quick", self)
        self._tested: tuple[Link, str] | None = None
        self._trail, self._worst = row(margin=6, spacing=4), row(margin=6, spacing=4)
        self._trail_bar, self._worst_bar = framed(self._trail), framed(self._worst, "bar")
        self.summary = label(wrap=True)
        self._cards = column(spacing=4)
        self._head = framed(column(self.summary, self._cards, None, margin=8))
        self._head_area = scrolling(self._head)
        self.variables, self.links = VariableList(runner), LinkList(runner)
        self.variables.picked.connect(self._pick_variable)
        self.links.picked.connect(self._pick_link)
        self.detail = label(wrap=True)
        self.test = button(
            "Test this link", self.test_link, "Search for a witness, with no use of the truth (T)"
        )
        self._to_tree = button("Show in the tree", self._open_tree, "The node at fault")
        self._link_bar = framed(
            column(self.detail, row(None, self._to_tree, self.test), margin=8), "bar"
        )
        # What comes and goes is at the bottom, so that no row moves from under the pointer.
        layout = column(self._trail_bar, spacing=0)
        for part in self._head_area, self.variables, self.links:
            layout.addWidget(part, 1)
        activities = Activity(runner.explaining), Activity(self._testing)
        layout.addLayout(column(self._worst_bar, self._link_bar, *activities, spacing=0))
        layout.addStretch(0)  # where there is no list to take the room
        self.setLayout(layout)
        self.keep_off_stage(self._trail_bar, self._worst_bar, self.variables, self.links)
        self.keep_off_stage(self.test, self._to_tree)
        runner.subject_changed.connect(self._forget_run)

    def refresh(self) -> None:
        runner, selection = self._runner, self._session.selection
        if not runner.explaining.error and not runner.slot.is_busy:
            runner.explain()
        if selection is not self._selection and not self._is_selecting:
            self.place = self.place.following(selection)
        self._selection = selection
        shown = runner.subject, runner.explanation, self.place, self._session.theme, self._tested
        if shown != self._shown:
            self._shown = shown
            self._show()

    @property
    def is_waiting(self) -> bool:
        return self._runner.explaining.is_busy or self._testing.is_busy

    @property
    def _patterns(self) -> Sequence[Pattern]:
        return self._runner.explanation.patterns if self._runner.explanation else ()

    @property
    def _scrolled(self) -> dict[str, QWidget]:
        shown = self.links if self.variables.isHidden() else self.variables
        return {"top": self._head_area} | ({} if shown.isHidden() else {"scroll": shown})

    def state(self) -> ViewState:
        is_tested = bool(self._tested and self._tested[0] == self.place.link)
        return {
            **self.place.state(self._patterns),
            **values_of(self._scrolled),
            "tested": is_tested,
        }

    def set_state(self, state: ViewState) -> None:
        selection, size = self._session.selection, self._session.document.problem.variables
        self.place = Place.of_state(state, self._patterns, selection, size)
        self._selection = selection
        if not state["tested"]:
            self._testing.cancel()
            self._tested = None
        elif not self._testing.is_busy and (not self._tested or self._tested[0] != selection.link):
            self.test_link()
        self.refresh()
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        set_values(self._scrolled, state)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_head()

    def go(self, place: Place) -> None:
        self.place, self._is_selecting = place, True
        self._session.select(place.selected, link=place.link)
        self._is_selecting = False
        if place.link:
            self.finding_picked.emit(*place.link)
        elif (
            (subject := self._runner.subject) and subject.run.steps and not subject.run.generations
        ):
            # A link takes the timeline back to its step, but the errors are those of the result.
            self._session.result_wanted.emit(self._runner.settings.method)

    def apply_main_remedy(self) -> None:
        """That of the selected link's cause, or else of the main one."""
        explanation, finding = self._runner.explanation, self._finding(self._session.selection.link)
        remedies = explanation.remedies if explanation else {}
        remedy = remedies.get(finding.cause) if finding else next(iter(remedies.values()), None)
        if not remedy and self._runner.explaining.is_busy:
            raise InputError("Remedies are still being tried.")
        if not remedy:
            raise InputError("There is no remedy to apply.")
        apply_remedy(self._session, remedy)

    def test_link(self) -> None:
        if link := self._session.selection.link:
            problem, settings = self._session.document.problem, self._runner.settings
            done = partial(self._take_test, link)
            self._testing.start("Searching", done, tasks.test_link, problem, settings, link)

    def _finding(self, link: Link | None) -> Finding | None:
        explanation = self._runner.explanation
        return explanation.by_link.get(link) if explanation and link else None

    def _show(self) -> None:
        outcome, explanation = self._runner.subject, self._runner.explanation
        problem, place = self._runner.problem, self.place
        every = explanation.findings if explanation else []
        findings, is_handful = place.narrow(every), len(every) <= HANDFUL
        for layout in self._trail, self._cards, self._worst:
            clear(layout)
        if not outcome:
            self.summary.setText("There is no run to explain yet.")
        elif not explanation or (place.variable is None and not place.group):
            self.summary.setText(sentences.of_run(problem, outcome, explanation))
            self._show_summary(explanation or Explanation([]))
        elif place.variable is not None:
            of_variable = Place(variable=place.variable).narrow(every)
            text = sentences.of_variable(
                problem, outcome, place.variable, of_variable, len(findings)
            )
            self.summary.setText(text)
            self._show_causes(explanation, findings)
        elif group := place.group:
            self.summary.setText(sentences.of_group(outcome, group, findings))
            if group.pattern:
                self._cards.addWidget(
                    pattern_card(self._session, group.pattern, self._pick_bar, group.bar)
                )
        lists_variables = place.variable is None and bool(place.group)
        lists_links = not lists_variables and (place.variable is not None or is_handful)
        only = place.group.variables if place.group else ()
        self.variables.show_findings(findings if lists_variables else [], only)
        self.links.show_findings(findings if lists_links else [], place.link)
        self.show_part(self.variables, lists_variables and findings)
        self.show_part(self.links, lists_links and findings)
        self.show_part(self._worst_bar, self._worst.count())
        has_cards = self._cards.count() and place.variable is None and not place.group
        self.summary.setHidden(self.is_on_stage and bool(has_cards))  # the stage's line says it
        self._show_trail()
        self._show_link()
        for layout in self._trail, self._cards, self._worst:
            show_at_once(layout)
        self._fit_head()

    def _show_summary(self, explanation: Explanation) -> None:
        plotted = 1 if self.is_on_stage else len(explanation.patterns)
        for pattern in explanation.patterns[:plotted]:
            self._cards.addWidget(pattern_card(self._session, pattern, self._pick_bar))
        for pattern in explanation.patterns[plotted:_PATTERNS_ON_STAGE]:
            self._cards.addWidget(
                framed(column(label(pattern.claim, wrap=True), margin=6), "paper")
            )
        self._show_causes(explanation, explanation.findings)
        if len(explanation.findings) > HANDFUL:
            self._worst.addWidget(label("Most errors:", "muted"))
            for variable, links in ranked_variables(explanation.findings)[:_WORST_OFFERED]:
                name = self._runner.problem.name(variable)
                text = f"{shortened(name, _LONGEST_NAME)} ({links:,})"
                self._worst.addWidget(self._way_to(text, Place(variable=variable)))
            self._worst.addStretch(1)
            self._worst.addWidget(self._way_to("All variables", Place(Group.of_variables())))

    def _show_causes(self, explanation: Explanation, findings: list[Finding]) -> None:
        causes, has_truth = {finding.cause for finding in findings}, not self._runner.problem.box
        is_part = len(findings) < len(explanation.findings)
        listed = [cause for cause, _ in explanation.causes if cause in causes]
        for cause in listed[: _CAUSES_ON_STAGE if self.is_on_stage else None]:
            self._cards.addWidget(cause_card(self._session, explanation, cause, has_truth, is_part))

    def _show_trail(self) -> None:
        *above, (title, _) = self.place.trail(self._session.document.problem)
        self.show_part(self._trail_bar, above)
        for text, place in above:
            self._trail.addWidget(self._way_to(shortened(text, _LONGEST_TITLE), place))
            self._trail.addWidget(label("›", "muted"))
        self._trail.addWidget(label(shortened(title, _LONGEST_TITLE), "heading"))
        self._trail.addStretch(1)

    def _show_link(self) -> None:
        link, runner = self.place.link, self._runner
        finding = self._finding(link)
        self._link_bar.setVisible(bool(link))
        self.show_part(self._to_tree, self.show_tree and finding and finding.node is not None)
        self.test.setEnabled(self._session.document.problem.box != NO_FITNESS)
        lines = []
        if link and runner.subject:
            lines.append(
                sentences.of_link(runner.problem, runner.subject, link, runner.explanation)
            )
        if self._tested and self._tested[0] == link:
            lines.append(self._tested[1])
        self.detail.setText("\n".join(lines))

    def _fit_head(self) -> None:
        """Above a list or a link the cards take the height they need, and scroll if too tall."""
        bar = Qt.ScrollBarPolicy.ScrollBarAsNeeded
        if all(part.isHidden() for part in (self.variables, self.links, self._link_bar)):
            self._head_area.setMinimumHeight(0)
            self._head_area.setMaximumHeight(self.maximumHeight())
        else:
            most = round(_MOST_FOR_CARDS * self.height())
            needed = max(self._head.heightForWidth(self.width()), 0)
            self._head_area.setFixedHeight(min(needed, most))
            if needed <= most:  # a bar left from before would wrap the text, and so be needed
                bar = Qt.ScrollBarPolicy.ScrollBarAlwaysOff
        self._head_area.setVerticalScrollBarPolicy(bar)

    def _way_to(self, text: str, place: Place) -> QWidget:
        way = button(text.replace("&", "&&"), partial(self.go, place))
        way.setMinimumWidth(1)  # a narrow panel squeezes it, and is not widened by it
        return way

    def _pick_bar(self, pattern: Pattern, bar: Bar) -> None:
        is_one = len(bar.variables) == 1
        self.go(Place(variable=bar.variables[0]) if is_one else Place(Group.of_bar(pattern, bar)))

    def _pick_variable(self, number: int) -> None:
        self.go(replace(self.place, variable=self.variables.ranked[number][0]))

    def _pick_link(self, number: int) -> None:
        self.go(replace(self.place, link=self.links.findings[number].link))

    def _open_tree(self) -> None:
        if self.show_tree and self.place.link:
            self.finding_picked.emit(*self.place.link)
            self.show_tree()

    def _take_test(self, link: Link, tested: tuple[Witness | None, int]) -> None:
        problem, (witness, strings) = self._session.document.problem, tested
        if max(link) < problem.variables:
            found = (
                f"is real. {describe_witness(problem, witness)}"
                if witness
                else f"has no witness among the {count(strings, 'string')} tried."
            )
            self._tested = link, f"{problem.link_name(link)} {found}"
            self.refresh()

    def _forget_run(self) -> None:
        self._testing.cancel()
        self._tested = None
        self.place = self.place.following(self._session.selection)  # a bar belongs to its run
        self.variables.show_findings([], ())
        self.links.show_findings([], None)
        self._shown = None
        if self.isVisible():
            self._show()
