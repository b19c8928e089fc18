"""Which of Detect's panels get a tab."""

from collections.abc import Iterable

from linkviz.draw.views import NEED_THE_ANSWER, VIEWS, applies
from linkviz.methods.contract import Method
from linkviz.methods.run import Run


def offered_views(
    views: Iterable[str], method: Method, run: Run | None, in_view: str, is_hiding: bool
) -> list[str]:
    """Only those that the method, and its run, give a meaning."""
    offered = [
        name
        for name in views
        if applies(name, method, run) and (run or not VIEWS[name].evidence or name == in_view)
    ]
    # The weights' profile is of one moment only, and one heatmap is enough for a single tree.
    spare = "weights" if "generations" in offered else "heatmaps" * ("dendrogram" in offered)
    withheld = NEED_THE_ANSWER if is_hiding else ()
    offered = [name for name in offered if name not in (spare, *withheld)]
    if not run and in_view not in offered and method.views[:1] == ("dendrogram",):
        offered.insert(0, "dendrogram")  # it opens on that, which its run is going to fill
    return offered
