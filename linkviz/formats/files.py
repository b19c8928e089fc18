"""Writing files so that a crash or a full disk never damages what was there."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from linkviz.runtime.errors import InputError


def check_writable(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse, before any long work, a path that cannot be written or that is one of the inputs."""
    with _scratch_beside(path):
        if any(_is_same_file(path, source) for source in inputs):
            raise InputError(f"Cannot write {path}: it is also an input. Choose another name.")


def _is_same_file(first: Path, second: Path) -> bool:
    try:
        return first.samefile(second)
    except OSError:
        return False


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A scratch path to write to, which takes the place of `path` once it is complete."""
    with _scratch_beside(path) as scratch:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        if path.exists():
            shutil.copymode(path, scratch)
        scratch.replace(path.resolve())


@contextmanager
def _scratch_beside(path: Path) -> Iterator[Path]:
    """A new, empty file that could be renamed to `path`. It is gone afterwards."""
    try:
        if obstacle := _obstacle(path):
            raise InputError(f"Cannot write {path}: {obstacle}.")
        scratch = path.resolve().with_name(f".{secrets.token_hex(4)}.part{path.suffix}")
        scratch.touch()
        try:
            yield scratch
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error


def _obstacle(path: Path) -> str:
    if not path.parent.is_dir():
        return f"there is no folder {path.parent}"
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        return ""
    if stat.S_ISDIR(mode):
        return "it is a folder"
    if not stat.S_ISREG(mode):  # renaming would destroy a device or a named pipe
        return "it is not an ordinary file"
    return "" if os.access(path, os.W_OK) else "the file is read-only"


def write_bytes(path: Path, data: bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(data)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode(errors="replace"))
