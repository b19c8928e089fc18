"""The parameters of a detector after `fitness` and `rng`, each with its default or None."""

import ast
import inspect
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_GIVEN = 2  # fitness and rng


def parameters_of(function: Callable[..., Any]) -> dict[str, Any]:
    parameters = list(inspect.signature(function).parameters.values())[_GIVEN:]
    return {
        parameter.name: None if parameter.default is parameter.empty else parameter.default
        for parameter in parameters
        if parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
    }


def parameters_in_source(source: bytes, name: str) -> dict[str, Any]:
    """The same without running anything, as far as the text tells. A broken file has none."""
    constants: dict[str, Any] = {}
    found: dict[str, Any] = {}

    def value(node: ast.expr | None) -> Any:
        if isinstance(node, ast.Name):
            return constants.get(node.id)
        with suppress(ValueError, TypeError):
            return node and ast.literal_eval(node)
        return None

    for statement in _statements(source):
        match statement:
            case ast.Assign(targets=[ast.Name(id=constant)]):
                constants[constant] = value(statement.value)
            case ast.FunctionDef(args=given) if statement.name == name:
                positional = [*given.posonlyargs, *given.args]
                defaults = [None] * (len(positional) - len(given.defaults)) + [*given.defaults]
                pairs = zip(
                    positional + given.kwonlyargs, defaults + given.kw_defaults, strict=True
                )
                found = {argument.arg: value(node) for argument, node in list(pairs)[_GIVEN:]}
    return found


def detectors_in_source(source: bytes) -> list[str]:
    """The public functions of a file that could take `fitness` and `rng`."""
    return [
        statement.name
        for statement in _statements(source)
        if isinstance(statement, ast.FunctionDef)
        and not statement.name.startswith("_")
        and len(statement.args.posonlyargs + statement.args.args) >= _GIVEN
    ]


def _statements(source: bytes) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return []
