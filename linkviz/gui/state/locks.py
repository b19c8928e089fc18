"""Marking a file in the data folder as in use by one window."""

from pathlib import Path

from PySide6.QtCore import QLockFile


def claim(path: Path) -> QLockFile | None:
    """A lock that lasts while it is referred to, or None if a living window has the file."""
    lock = QLockFile(str(path.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # age alone never frees it
    # Qt cannot judge a lock that a power cut emptied, or one from before the host was renamed.
    # Removing a lock fails while its owner lives.
    is_ours = lock.tryLock(0) or (lock.removeStaleLockFile() and lock.tryLock(0))
    return lock if is_ours else None
