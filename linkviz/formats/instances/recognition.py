"""Choosing a file's format by the evidence for each, or saying why none can be chosen."""

from collections import Counter

from linkviz.formats.instances import FORMATS, KNOWN_FORMATS
from linkviz.formats.instances.format import Evidence, Source
from linkviz.runtime.errors import InputError
from linkviz.runtime.words import listing

_MOST_ROWS = 0.6  # the share of rows of one width that makes a table, titles and notes aside


def recognise(source: Source) -> str:
    """The name of the one readable format that has more evidence than any other."""
    evidence = gather_evidence(source)
    if not evidence:
        raise InputError(_unrecognised(source))
    best = [name for name in evidence if evidence[name] == max(evidence.values())]
    if unread := [name for name in best if name not in FORMATS]:
        others = [name for name in evidence if name in FORMATS and evidence[name] > Evidence.TRACE]
        ways_out = " ".join(
            f"If it is {FORMATS[name].appearance}, use --format {name}."
            for name in others or [name for name in best if name in FORMATS]
        )
        raise InputError(
            f"It looks like {KNOWN_FORMATS[unread[0]].refusal} "
            + (ways_out or "If it is something else, say what with --format.")
        )
    if len(best) > 1:
        readings = ", or ".join(_as_read(name, source) for name in best)
        options = " or ".join(f"--format {name}" for name in best)
        raise InputError(f"It could be {readings}. Say which, with {options}.")
    return best[0]


def gather_evidence(source: Source) -> dict[str, Evidence]:
    gathered: dict[str, Evidence] = {}
    for name, candidate in KNOWN_FORMATS.items():
        evidence = candidate.evidence(source)
        if evidence is Evidence.MARK:
            return {name: evidence}
        if evidence:
            gathered[name] = evidence
    return gathered


def _as_read(name: str, source: Source) -> str:
    """What the file would be in that format, since its fault there may be the real cause."""
    candidate = FORMATS[name]
    try:
        candidate.read(source)
    except InputError as fault:
        return f"{candidate.appearance} with a fault ({str(fault).rstrip('.')})"
    return candidate.appearance


def _unrecognised(source: Source) -> str:
    widths = Counter(len(row.fields) for row in source.rows)
    width, rows = widths.most_common(1)[0] if widths else (0, 0)
    if width > 1 and rows > max(1, _MOST_ROWS * len(source.rows)):
        return (
            "It looks like a table of data, and not like a problem. If its rows are blocks, use "
            "--format blocks. If they are edges, head two columns source and target, or use "
            "--format edges."
        )
    return f"Its format is not one of {listing(list(FORMATS), 99)}. --format imposes one."
