"""The Optimise workspace's commands."""

from dataclasses import replace

from linkviz.gui.workspaces.command import Command, Context, Menus
from linkviz.optimisers.settings import FOUND, Entrant
from linkviz.problem.blackbox import NO_FITNESS


def optimise_commands(context: Context) -> Menus:
    session, workspaces = context.session, context.workspaces

    def can_race() -> bool:
        problem = session.document.problem
        return bool(problem.variables) and problem.box != NO_FITNESS and not session.is_hiding

    def race_found_links() -> None:
        """Against the true ones or, where there are none to go by, against no links."""
        document = session.document
        rival = Entrant("ga", "true" if document.problem.blocks else "none")
        race = replace(document.race, entrants=(Entrant("ga", FOUND), rival))
        session.edit("Race the found links", replace(document, race=race))
        workspaces.switch_to("optimise").show_view("race")

    return {
        "Run/explain": [
            Command(
                "matter",
                "Does it matter? Race the found links",
                "Shift+R",
                race_found_links,
                can_race,
            ),
        ]
    }
