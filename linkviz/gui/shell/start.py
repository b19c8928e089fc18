"""What a new window opens with. No Qt."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from linkviz.document.model import Document
from linkviz.runtime.progress import Progress


@dataclass(frozen=True)
class Start:
    document: Document | None = None  # None: work left by a crash, or else Figure 5
    path: Path | None = None  # where Save writes
    method: str = ""  # whose workspace to show
    notice: str = ""
    results: Path | None = None  # of a sweep
    digest: str = ""  # of the file at `path`, taken before the document was read
    # For a problem that is slow to open: a worker calls this, once the window is there.
    later: "Callable[[Progress], Start] | None" = None
    subject: str = ""  # what that opens
