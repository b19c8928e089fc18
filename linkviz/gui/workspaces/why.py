"""The Why? panel: wrong links summed up by cause, each cause with its remedy."""

from functools import partial

from PySide6.QtCore import Signal

from linkviz.analysis.narration import verdict
from linkviz.draw.figures.witnesses import describe_witness
from linkviz.gui.state.runner import Runner
from linkviz.gui.state.session import Session
from linkviz.gui.widgets.banner import Activity
from linkviz.gui.widgets.controls import button, clear, column, framed, label, row
from linkviz.gui.widgets.tables import Table
from linkviz.gui.workers import tasks
from linkviz.gui.workspaces.base import Panel
from linkviz.methods.evidence.witness import Witness
from linkviz.methods.findings import NO_REMEDY, Explanation, Finding, Remedy
from linkviz.problem.blackbox import NO_FITNESS
from linkviz.runtime.arrays import Link
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import count


def apply_remedy(session: Session, remedy: Remedy) -> None:
    session.configure(remedy.label, remedy.settings)
    session.select()
    session.result_wanted.emit(remedy.settings.method)


class WhyPanel(Panel):
    finding_picked = Signal(int, int)

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__()
        self._session, self._runner = session, runner
        self._shown: Explanation | None = None
        self._findings: list[Finding] = []
        self._testing = session.slot("quick", self)
        self._tested: tuple[Link, str] | None = None
        self.summary = label(wrap=True)
        self._causes = column(spacing=4)
        self.table = Table({"Link": 0, "Kind": 110, "Cause": 130}, self._cells)
        self.table.picked.connect(self._pick)
        self.detail = label(wrap=True)
        self.test = button(
            "Test this link", self.test_link, "Search for a witness, with no use of the truth (T)"
        )
        head = column(self.summary, self._causes, margin=10)
        foot = framed(row(self.detail, self.test, margin=10, grow=self.detail), "bar")
        activities = Activity(runner.explaining), Activity(self._testing)
        self.setLayout(column(*activities, head, self.table, foot, spacing=0, grow=self.table))
        runner.finished.connect(self._forget_test)

    def refresh(self) -> None:
        runner, link = self._runner, self._session.selection.link
        if not runner.explaining.error and not runner.slot.is_busy:
            runner.explain()
        if runner.explanation is not self._shown:
            self._show(runner.explanation)
        self.summary.setText(self._summary())
        finding = self._shown.by_link.get(link) if self._shown and link else None
        self.table.follow([self._findings.index(finding)] if finding else [])
        self.test.setEnabled(bool(link) and self._session.document.problem.box != NO_FITNESS)
        if link and self._tested and self._tested[0] == link:
            self.detail.setText(self._tested[1])
        elif link:
            name = self._session.document.problem.link_name(link)
            self.detail.setText(f"{name}: {finding.text}" if finding else f"{name} is selected.")
        else:
            self.detail.setText("Pick a link here, on the canvas or in the matrix.")

    def apply_main_remedy(self) -> None:
        """That of the selected link's cause, or else of the main one."""
        explanation, link = self._runner.explanation, self._session.selection.link
        finding = explanation.by_link.get(link) if explanation and link else None
        remedies = explanation.remedies if explanation else {}
        remedy = remedies.get(finding.cause) if finding else next(iter(remedies.values()), None)
        if not remedy:
            raise InputError("There is no remedy to apply.")
        apply_remedy(self._session, remedy)

    def test_link(self) -> None:
        if link := self._session.selection.link:
            problem, settings = self._session.document.problem, self._runner.settings
            self._testing.start(
                "Searching",
                partial(self._take_test, link),
                tasks.test_link,
                problem,
                settings,
                link,
            )

    def _summary(self) -> str:
        outcome = self._runner.outcome
        if not outcome:
            return "There is no run to explain yet."
        box, shown = self._runner.problem.box, self._shown
        lines = [verdict(outcome)]
        if shown and box and box != NO_FITNESS and not outcome.score and len(outcome.run.links):
            confirmed = len(outcome.run.links) - len(shown.findings)
            lines[0] += f" Witnesses confirm {confirmed:,} of them."
        lines += [outcome.doubt, *outcome.notes, *(shown.notes if shown else ())]
        if shown and not shown.findings and not box and not outcome.run.behaviour.notes:
            lines = [lines[0], "Try a smaller population to see where it starts to fail."]
        return "\n".join(filter(None, lines))

    def _show(self, explanation: Explanation | None) -> None:
        self._shown, self._findings = explanation, explanation.findings if explanation else []
        self.table.set_rows(len(self._findings))
        clear(self._causes)
        if not explanation:
            return
        for cause, links in explanation.causes:
            heading = label(f"{cause}: {count(links, 'link')}", "heading")
            remedy = explanation.remedies.get(cause)
            fix = (
                [
                    button(
                        remedy.label,
                        partial(apply_remedy, self._session, remedy),
                        "Apply this remedy (Shift+W)",
                        "primary",
                    )
                ]
                if remedy
                else []
            )
            is_incurable = not remedy and not self._runner.problem.box
            card = column(
                row(heading, None, *fix),
                label(
                    explanation.meanings[cause] + f" {NO_REMEDY}" * is_incurable, "muted", wrap=True
                ),
                margin=8,
                spacing=2,
            )
            self._causes.addWidget(framed(card, "paper"))

    def _cells(self, number: int) -> list[str]:
        finding = self._findings[number]
        outcome = self._runner.outcome
        kind = outcome.word_for(finding.kind) if outcome else finding.kind
        return [self._runner.problem.link_name(finding.link), kind, finding.cause]

    def _pick(self, number: int) -> None:
        link = self._findings[number].link
        self._session.select(link=link)
        self.finding_picked.emit(*link)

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

    def _forget_test(self) -> None:
        self._testing.cancel()
        self._tested = None
        self._show(None)
