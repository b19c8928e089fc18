"""The two lists of the Why? panel: variables ranked by their errors, and the links of one."""

from collections import Counter
from collections.abc import Collection

from PySide6.QtGui import QResizeEvent

from linkviz.gui.state.runner import Runner
from linkviz.gui.widgets.tables import Table
from linkviz.methods.diagnosis.errors import links_by_variable
from linkviz.methods.findings import Finding, ranked_variables
from linkviz.runtime.arrays import Link


class VariableList(Table):
    def __init__(self, runner: Runner) -> None:
        widths = {"Variable": 0, "Wrong links": 0, "Of them missed": 0, "Partners": 0}
        super().__init__(widths, self._cells)
        self._runner = runner
        self.ranked: list[tuple[int, int]] = []
        self._missed: Counter[int] = Counter()
        self._partners: list[int] = []

    def show_findings(self, findings: list[Finding], only: Collection[int]) -> None:
        """With `only`, the other ends of the links are left out."""
        outcome, problem = self._runner.subject, self._runner.problem
        self.ranked = [pair for pair in ranked_variables(findings) if not only or pair[0] in only]
        self._missed = Counter(v for f in findings if f.kind == "missed" for v in f.link)
        if outcome:
            links = outcome.score.true_links if outcome.score else outcome.run.links
            self._partners = links_by_variable(links, problem.variables).tolist()
            word = outcome.score.true_word if outcome.score else "found"
            self.titles[1] = "Wrong links" if outcome.score else "Unconfirmed"
            self.titles[3] = f"{word.capitalize()} partners"
        self.setColumnHidden(2, not self._missed)
        self.set_rows(len(self.ranked))
        self.follow([])
        self.scrollToTop()

    def _cells(self, number: int) -> list[str]:
        variable, links = self.ranked[number]
        counts = links, self._missed[variable], self._partners[variable]
        return [self._runner.problem.name(variable), *(f"{amount:,}" for amount in counts)]


class LinkList(Table):
    def __init__(self, runner: Runner) -> None:
        super().__init__({"Link": 0, "Kind": 104, "Cause": 130, "Detail": 0}, self._cells)
        self._runner = runner
        self.findings: list[Finding] = []

    def show_findings(self, findings: list[Finding], link: Link | None) -> None:
        findings = sorted(findings, key=lambda finding: (finding.kind, finding.link))
        if findings != self.findings:
            self.scrollToTop()
        self.findings = findings
        self.setColumnHidden(3, not any(finding.brief for finding in findings))
        self.set_rows(len(findings))
        self.follow([at for at, finding in enumerate(findings) if finding.link == link])

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The text on a link takes its room from this list, but must not cover its row."""
        super().resizeEvent(event)
        for row in self.selected_rows():
            self.scrollTo(self.model().index(row, 0))

    def _cells(self, number: int) -> list[str]:
        finding, outcome = self.findings[number], self._runner.subject
        kind = outcome.word_for(finding.kind) if outcome else finding.kind
        return [self._runner.problem.link_name(finding.link), kind, finding.cause, finding.brief]
