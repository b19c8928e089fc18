"""linkviz info"""

from linkviz.cli.options import AsJson, ProblemText, ReadOptions
from linkviz.cli.terminal import link_listing, print_json
from linkviz.formats.report import from_one
from linkviz.runtime.words import count


def info(problem: ProblemText, *, reading: ReadOptions, as_json: AsJson = False) -> None:
    """Size, blocks and true links."""
    opened = reading.open(problem)
    loaded = opened.document.problem
    truth = None if loaded.box else loaded.truth
    kinds = {"links": "true link", "cancelled": "cancelled pair", "assumed": "assumed link"}
    if as_json:
        sizes = {"variables": loaded.variables, "blocks": len(loaded.blocks)}
        pairs = {kind: from_one(getattr(truth, kind)) if truth else None for kind in kinds}
        print_json(sizes | pairs | {"format": opened.format or None})
        return
    made_of = count(len(loaded.blocks), "block") if truth else "a black box, so no known links"
    print(f"{count(loaded.variables, 'variable')}, {made_of}")
    for kind, noun in kinds.items():
        if truth and (len(links := getattr(truth, kind)) or kind == "links"):
            print(f"{count(len(links), noun)}: {link_listing(loaded, links)}".rstrip(": "))
