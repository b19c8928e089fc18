"""How far the user has gone down from the summary, and the findings that are left there."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from linkviz.draw.view_state import ViewState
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

    @classmethod
    def of_variables(cls, variables: frozenset[int] = frozenset()) -> Group:
        title = count(len(variables), "selected variable") if variables else "All variables"
        return cls(title, variables)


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
            return Place(Group.of_variables(selection.variables))
        return Place(None, min(selection.variables, default=None))

    def state(self, patterns: Sequence[Pattern]) -> ViewState:
        """All but its link, which is the selection's."""
        group = self.group
        bars = (
            at for at, (_, bar) in _numbered_bars(patterns).items() if group and bar is group.bar
        )
        return {
            "variable": None if self.variable is None else self.variable + 1,
            "group": [v + 1 for v in sorted(group.variables)] if group and not group.bar else None,
            "bar": next(bars, None),
        }

    @classmethod
    def of_state(
        cls, state: ViewState, patterns: Sequence[Pattern], selection: Selection, variables: int
    ) -> Place:
        group, number = None, state["variable"]
        if bar := _numbered_bars(patterns).get(state["bar"]):
            group = Group.of_bar(*bar)
        elif state["group"] is not None:
            group = Group.of_variables(frozenset(n - 1 for n in state["group"] if n <= variables))
        variable = number - 1 if number and number <= variables else None
        if group or variable is not None:
            return cls(group, variable, selection.link)
        return cls().following(selection)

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


def _numbered_bars(patterns: Sequence[Pattern]) -> dict[tuple[int, int], tuple[Pattern, Bar]]:
    return {
        (number, place): (pattern, bar)
        for number, pattern in enumerate(patterns, start=1)
        for place, bar in enumerate(pattern.bars, start=1)
    }
