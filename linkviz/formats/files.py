"""Writing files so that a crash or a full disk never damages what was there."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from linkviz.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path to write to, which takes the place of `path` once it is complete."""
    target = path.resolve()
    scratch = target.with_name(f".{secrets.token_hex(4)}.part{target.suffix}")
    try:
        if target.exists() and not os.access(target, os.W_OK):
            raise InputError(f"Cannot write {path}: the file is read-only.")
        scratch.touch()
        try:
            yield scratch
            with scratch.open("rb+") as written:
                os.fsync(written.fileno())
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))
