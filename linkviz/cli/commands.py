"""The table of commands, and the parsing of a command line."""

from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

import typer

from linkviz.cli import (
    convert,
    detect,
    evaluate,
    explain,
    handout,
    info,
    optimise,
    render,
    score,
    sweep,
    window,
)
from linkviz.cli.options import methods_with_flags, with_option_groups
from linkviz.runtime.errors import InputError

COMMANDS: dict[str, Callable[..., None]] = {
    "open": window.window,
    "info": info.info,
    "eval": evaluate.evaluate,
    "detect": detect.detect,
    "score": score.score,
    "explain": explain.explain,
    "optimise": optimise.optimise,
    "sweep": sweep.sweep,
    "render": render.render,
    "handout": handout.handout,
    "convert": convert.convert,
}


def dispatch(arguments: list[str]) -> None:
    if arguments[0] not in (*COMMANDS, "--help", "-h"):
        meant = get_close_matches(arguments[0][:20], COMMANDS, 1, 0.7)
        if meant and arguments[0].isalpha() and not Path(arguments[0]).exists():
            raise InputError(f"There is no command “{arguments[0]}”. Did you mean {meant[0]}?")
        arguments = ["open", *arguments]
    app = typer.Typer(
        help="Linkage learning made visible. With no command, linkviz opens its window. "
        "With --version, it prints its version.",
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    methods = methods_with_flags(arguments)
    for name, command in COMMANDS.items():
        app.command(name)(with_option_groups(command, methods))
    app([_shielded(argument) for argument in arguments], prog_name="linkviz")


def _shielded(argument: str) -> str:
    """A formula may start with a minus sign, which must not make it an option."""
    is_formula = argument.startswith("-") and not argument.startswith("--") and "(" in argument
    return f" {argument}" if is_formula else argument
