"""How far the user has gone down from the summary, and the findings that are left there."""

from __future__ import annotations

from dataclasses import dataclass, replace

from linkviz.gui.state.session import Selection
from linkviz.methods.findings import Bar, Finding, Pattern
from linkviz.problem.model import Problem
from linkviz.runtime.arrays import Link, link_tuples
from linkviz.runtime.words import count


@dataclass(frozen=True, eq=False)
class Group:
    """Some variables, or the links behind one bar of a pattern, or else everything."""

    title: str
    variables: frozenset[int] = frozenset()
    pattern: Pattern | None = None
    bar: Bar | None = None

    @classmethod
    def of_bar(cls, pattern: Pattern, bar: Bar) -> Group:
        return cls(bar.title, frozenset(bar.variables), pattern, bar)


@dataclass(frozen=True)
class Place:
    """With nothing set it is the summary."""

    group: Group | None = None
    variable: int | None = None
    link: Link | None = None

    def following(self, selection: Selection) -> Place:
        """Where a selection that was made elsewhere leads."""
        if link := selection.link:
            return Place(None, self.variable if self.variable in link else link[0], link)
        if len(selection.variables) > 1:
            title = count(len(selection.variables), "selected variable")
            return Place(Group(title, selection.variables))
        return Place(None, min(selection.variables, default=None))

    @property
    def selected(self) -> frozenset[int]:
        if self.link:
            return frozenset()
        if self.variable is not None:
            return frozenset({self.variable})
        return self.group.variables if self.group else frozenset()

    def trail(self, problem: Problem) -> list[tuple[str, Place]]:
        """The places from the summary down to this one, each with its title."""
        trail = [("Summary", Place())]
        if self.group:
            trail.append((self.group.title, Place(self.group)))
        if self.variable is not None:
            trail.append((problem.name(self.variable), replace(self, link=None)))
        return [*trail, (problem.link_name(self.link), self)] if self.link else trail

    def narrow(self, findings: list[Finding]) -> list[Finding]:
        group = self.group
        if self.variable is not None:
            findings = [finding for finding in findings if self.variable in finding.link]
        if group and group.bar:
            links = set(link_tuples(group.bar.links))
            return [finding for finding in findings if finding.link in links]
        if group and group.variables:
            return [f for f in findings if not group.variables.isdisjoint(f.link)]
        return findings
