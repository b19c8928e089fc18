"""linkviz sweep"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Argument, Option

from linkviz.analysis.experiments.plan import Plan, Protocol, Row, Subject
from linkviz.analysis.experiments.presets import PRESETS, preset_named
from linkviz.analysis.experiments.summary import mask_note, summarise
from linkviz.cli.inputs import input_files
from linkviz.cli.options import ReadOptions, RunOptions
from linkviz.cli.terminal import note, progress_bar
from linkviz.document.model import Document
from linkviz.draw.export.request import Request
from linkviz.formats.files import check_writable
from linkviz.formats.sweep_file import SweepFile, is_sweep_file, saved_mask, saved_seed
from linkviz.methods.registry import METHODS, settings_named
from linkviz.methods.settings import DEFAULT_METHOD, Settings, draw_seed
from linkviz.runtime.display import require_libraries
from linkviz.runtime.errors import InputError


def _protocol(text: str) -> object:
    return Option(help=text, rich_help_panel="The bisection", show_default=False)


def sweep(
    problems: Annotated[
        list[str] | None, Argument(metavar="PROBLEM...", show_default=False)
    ] = None,
    *,
    output: Annotated[Path, Option("--output", "-o", help="The CSV to write, or to carry on.")],
    method: Annotated[
        list[str] | None, Option(help=f"Repeat it for several. Default: {DEFAULT_METHOD}.")
    ] = None,
    preset: Annotated[str, Option(help=f"In place of PROBLEM: {', '.join(PRESETS)}.")] = "",
    quick: Annotated[bool, Option("--quick", help="A preset's short form.")] = False,
    trials: Annotated[int | None, Option(help="Bisections for each problem. Default: 50.")] = None,
    jobs: Annotated[
        int | None, Option(help="Worker processes. Default: every core.", min=1, max=512)
    ] = None,
    seed: Annotated[int | None, Option(help="Default: the file's, or else one is drawn.")] = None,
    plot: Annotated[Path | None, Option(help="Draw the results as svg, pdf or png.")] = None,
    scheduler: Annotated[str, Option(metavar="ADDRESS", help="Run on this Dask cluster.")] = "",
    runs: Annotated[int | None, _protocol("Runs at each population. Default: 30.")] = None,
    successes: Annotated[int | None, _protocol("Exact runs needed. Default: all but one.")] = None,
    interval: Annotated[
        int | None, _protocol("Stop when the interval is under this. Default: 2.")
    ] = None,
    cap: Annotated[int | None, _protocol("The largest population to try.")] = None,
    run: RunOptions,
    reading: ReadOptions,
) -> None:
    """Find the population that a method needs, by bisection."""
    from linkviz.analysis.experiments.sweep import sweep as run_sweep

    if bool(problems) == bool(preset):
        raise InputError("Give either one or more PROBLEMs or a --preset.")
    request = Request(plot, "chart") if plot else None
    if request:
        require_libraries(for_window=False)
    unmasked = replace(reading, mask=False)  # the plan does the masking, and its file tells of it
    documents = {name: unmasked.open(name).document for name in dict.fromkeys(problems or [])}
    subjects = tuple(Subject(name, document.problem) for name, document in documents.items())
    plan = preset_named(preset).plan(quick) if preset else Plan(subjects)
    typed = ",".join(method or plan.methods).split(",")
    named = [_with_saved_options(settings_named(name), documents.values()) for name in typed]
    settings = tuple(dict.fromkeys(map(reading.with_timeout, run.for_several(named))))
    inputs = [p for s in subjects for m in settings for p in input_files(s.name, s.problem, m)]
    _check_outputs(output, plot, inputs)
    seed = saved_seed(output) if seed is None else seed
    plan = replace(
        plan,
        methods=tuple(each.method for each in settings),
        settings=settings,
        trials=plan.trials if trials is None else trials,
        seed=draw_seed() if seed is None else seed,
        mask=saved_mask(output) if reading.mask is None else reading.mask,
        protocol=_overridden(
            plan.protocol, runs=runs, successes=successes, interval=interval, cap=cap
        ),
    )
    file = SweepFile(output, plan)
    file.resume()
    note(f"Seed {plan.seed}. {len(file.rows):,} of {plan.size:,} bisections are already done.")
    with progress_bar() as progress:
        for row in run_sweep(plan, {row.key for row in file.rows}, jobs or -1, scheduler):
            file.append(row)
            progress(len(file.rows) / plan.size, f"{len(file.rows):,} of {plan.size:,} bisections")
    file.write()
    measure = PRESETS[preset].measure if preset else "population"
    if request:  # before printing, which a closed pipe would end
        from linkviz.draw.export.render import render_sweep

        render_sweep(request, file.rows, measure, plan.x_label)
    _print_summary(file.rows, measure)


def _with_saved_options(settings: Settings, documents: Iterable[Document]) -> Settings:
    """A user's detector keeps the options that a document has for it."""
    saved = (document.run for document in documents if document.run.method == settings.method)
    first = next(saved, settings) if settings.method not in METHODS else settings
    return replace(settings, particular=first.particular)


def _check_outputs(output: Path, plot: Path | None, inputs: list[Path]) -> None:
    check_writable(output, inputs)
    if output.suffix.lower() != ".csv" and not is_sweep_file(output):
        raise InputError(f"A sweep writes CSV, so the name {output.name} must end in .csv.")
    if plot:
        check_writable(plot, [*inputs, output])


def _overridden(protocol: Protocol, **given: int | None) -> Protocol:
    if given["runs"] is not None and given["successes"] is None:
        given["successes"] = max(given["runs"] - 1, 1)
    return replace(protocol, **{name: value for name, value in given.items() if value is not None})


def _print_summary(rows: list[Row], measure: str) -> None:
    if mask_note(rows):
        print(f"{mask_note(rows)}.")
    for series in summarise(rows, measure):
        print(f"{series.label}: {measure}, mean ± standard deviation")
        for point in series.points:
            failed = sum(row.population is None for row in point.rows)
            parts = [] if np.isnan(point.mean) else [f"{point.mean:,.0f} ± {point.deviation:,.0f}"]
            if failed:
                parts.append(
                    f"no population under the cap succeeded in {failed} of {len(point.rows)}"
                )
            print(f"  {point.rows[0].problem}: {'; '.join(parts)}")
        for fit in filter(None, map(series.fit, ("log", "power"))):
            print(f"  {fit.kind} fit: {fit}")
