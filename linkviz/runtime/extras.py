"""Libraries that only some features need."""

from importlib import import_module
from typing import Any

from linkviz.runtime.errors import InputError


def import_extra(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f'{purpose} needs the {extra} extra. In a checkout: pip install ".[{extra}]"'
        ) from error
