"""The errors that users are meant to read."""


class InputError(ValueError):
    """Input that cannot be used. The message names the cause and, where known, the place."""

    def __init__(self, message: str, span: tuple[int, int] | None = None) -> None:
        super().__init__(message)
        self.span = span  # the offending characters of a typed text


class CodeError(InputError):
    """A user's detector failed. The message names the line, where there is one."""

    def __init__(self, message: str, output: str = "", traceback: str = "") -> None:
        super().__init__(message)
        self.output, self.traceback = output, traceback  # what it had printed, and Python's account
