"""A function in a user's Python file, which runs only as the user has agreed to it."""

import re
import sys
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any

from linkviz.runtime.errors import InputError

FUNCTION_IN_FILE = re.compile(r"(.+\.py):(\w+)")
TIMEOUT = 30.0  # seconds that such a function may keep silent
HOW_TO_AGREE = (
    " If you trust that file, allow it: --run-code on the command line, run_code=True in Python."
)


class ConsentError(InputError):
    """Code would have to run that the user has not agreed to in its present form."""


@dataclass(frozen=True, kw_only=True)
class UserCode:
    path: Path
    name: str
    agreed: str = ""  # the digest of the text that the user agreed to run

    def text(self) -> bytes:
        try:
            if not self.path.is_file():
                raise InputError(f"There is no Python file {self.path}.")
            return self.path.read_bytes()
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from error

    def digest(self) -> str:
        return sha256(self.text()).hexdigest()

    def require_consent(self) -> None:
        if not self.agreed:
            raise ConsentError(
                f"This document wants to run {self.name} from {self.path}.{HOW_TO_AGREE}"
            )

    def load(self) -> Any:
        """Run the file and return the function. Call this in a process of its own."""
        text = self.text()
        if sha256(text).hexdigest() != self.agreed:
            raise ConsentError(f"{self.path} has changed since you agreed to run it.")
        module = sys.modules["linkviz_user_code"] = ModuleType("linkviz_user_code")
        module.__file__ = str(self.path)
        sys.path[:0] = {str(self.path.parent)}.difference(sys.path)
        exec(compile(text, self.path, "exec"), module.__dict__)
        if not callable(function := getattr(module, self.name, None)):
            raise InputError(f"{self.path} has no function named {self.name}.")
        return function
