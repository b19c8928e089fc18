"""What a command is."""

from collections.abc import Callable
from dataclasses import dataclass


def _always() -> bool:
    return True


@dataclass(frozen=True)
class Command:
    name: str
    text: str
    keys: str  # several are parted by spaces
    run: Callable[[], object]
    enabled: Callable[[], object] = _always
    checked: Callable[[], bool] | None = None  # for a switch
    submenu: str = ""


Menu = list[Command | None]  # None is a separator
