"""Where a document came from, and whether its file has changed since. No Qt."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from linkviz.document.model import Document
from linkviz.runtime import limits


@dataclass(frozen=True)
class Origin:
    path: Path | None = None  # where Save writes
    digest: str = ""  # of that file as it was read or last saved; empty if that is not known
    title: str = ""  # of a document with no file, as it was opened

    @classmethod
    def of(cls, document: Document, path: Path | None = None, digest: str = "") -> "Origin":
        return cls(path.absolute(), digest) if path else cls(title=document.title)

    @property
    def conflict(self) -> str:
        """Why Save must ask before it replaces the file. Empty if it need not."""
        now = file_digest(self.path) if self.path else ""
        if not self.path or not now or now == self.digest:
            return ""
        if self.digest:
            return f"{self.path.name} has changed on disk since this work was read from it."
        return f"{self.path.name} may have changed on disk since this work was read from it."


def file_digest(path: str | Path) -> str:
    """Empty where there is no file. Take it before reading, so that no change goes unnoticed."""
    try:
        if not Path(path).is_file():  # reading a pipe would empty it
            return ""
        with Path(path).open("rb") as file:
            return digest_of(file.read(limits.FILE_BYTES + 1))
    except PermissionError:
        return "unreadable"
    except (OSError, ValueError):
        return ""


def digest_of(data: bytes) -> str:
    return sha256(data).hexdigest()
