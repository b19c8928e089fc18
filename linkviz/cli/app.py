"""The `linkviz` command: its start and its exit status."""

import sys

from linkviz.api import show
from linkviz.cli.terminal import console_or_dialog, note, standard_streams
from linkviz.methods.run import UnsettledError
from linkviz.runtime.errors import CodeError, InputError
from linkviz.runtime.version import __version__

BAD_INPUT = 2
UNSETTLED = 3


@console_or_dialog()
@standard_streams()
def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        print("linkviz", __version__)
        return
    try:
        if not arguments:  # the window alone, which need not wait for the parser to load
            show()
            sys.exit(0)
        from linkviz.cli.commands import dispatch

        dispatch(arguments)
    except (InputError, UnsettledError) as error:
        if isinstance(error, CodeError) and error.traceback:
            note(error.traceback.rstrip())
        note(f"linkviz: {error}")
        sys.exit(BAD_INPUT if isinstance(error, InputError) else UNSETTLED)
