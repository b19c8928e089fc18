"""The `linkviz` command: its table of commands and its exit status."""

import sys
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

import typer

from linkviz.cli import convert, detect, evaluate, explain, info, render, score, sweep, window
from linkviz.cli.options import methods_with_flags, with_option_groups
from linkviz.cli.terminal import note, standard_streams
from linkviz.methods.run import UnsettledError
from linkviz.runtime.errors import CodeError, InputError

BAD_INPUT = 2
UNSETTLED = 3

COMMANDS: dict[str, Callable[..., None]] = {
    "open": window.window,
    "info": info.info,
    "eval": evaluate.evaluate,
    "detect": detect.detect,
    "score": score.score,
    "explain": explain.explain,
    "sweep": sweep.sweep,
    "render": render.render,
    "convert": convert.convert,
}


@standard_streams()
def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments == ["--version"]:
        from importlib.metadata import version

        print("linkviz", version("linkviz"))
        return
    if not arguments or arguments[0] not in (*COMMANDS, "--help", "-h"):
        meant = get_close_matches(arguments[0][:20], COMMANDS, 1, 0.7) if arguments else []
        if meant and arguments[0].isalpha() and not Path(arguments[0]).exists():
            note(f"linkviz: There is no command “{arguments[0]}”. Did you mean {meant[0]}?")
            sys.exit(BAD_INPUT)
        arguments = ["open", *arguments]
    app = typer.Typer(
        help="Linkage learning made visible. With no command, linkviz opens its window.",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    methods = methods_with_flags(arguments)
    for name, command in COMMANDS.items():
        app.command(name)(with_option_groups(command, methods))
    try:
        app([_shielded(argument) for argument in arguments], prog_name="linkviz")
    except (InputError, UnsettledError) as error:
        if isinstance(error, CodeError) and error.traceback:
            note(error.traceback.rstrip())
        note(f"linkviz: {error}")
        sys.exit(BAD_INPUT if isinstance(error, InputError) else UNSETTLED)


def _shielded(argument: str) -> str:
    """A formula may start with a minus sign, which must not make it an option."""
    is_formula = argument.startswith("-") and not argument.startswith("--") and "(" in argument
    return f" {argument}" if is_formula else argument
