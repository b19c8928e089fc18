"""linkviz sweep"""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Argument, Option

from linkviz.analysis.experiments.plan import Plan, Protocol, Row, Subject, trial_noun
from linkviz.analysis.experiments.presets import PRESETS, preset_named
from linkviz.analysis.experiments.summary import Point, mask_note, summarise
from linkviz.cli.inputs import input_files
from linkviz.cli.options import ReadOptions, RunOptions
from linkviz.cli.terminal import note, progress_bar
from linkviz.document.model import Document
from linkviz.draw.export.request import Request
from linkviz.formats.files import check_writable
from linkviz.formats.sweep_file import SweepFile, is_sweep_file, saved_mask, saved_seed
from linkviz.methods.registry import METHODS, settings_named
from linkviz.methods.settings import DEFAULT_METHOD, Settings, draw_seed
from linkviz.optimisers.settings import BUDGET, POPULATION, TARGET, Entrant, Terms
from linkviz.runtime.display import require_libraries
from linkviz.runtime.errors import InputError


def _protocol(text: str) -> object:
    return Option(help=text, rich_help_panel="The bisection", show_default=False)


def _hardness(text: str) -> object:
    return Option(help=text, rich_help_panel="Hardness", show_default=False)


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
    trials: Annotated[
        int | None, Option(help="Bisections, or runs, for each problem. Default: 50.")
    ] = None,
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
    optimiser: Annotated[
        list[str] | None, _hardness("In place of a method: gomea, ga:true and so on. Repeat it.")
    ] = None,
    budget: Annotated[str | None, _hardness(BUDGET.help)] = None,
    target: Annotated[str | None, _hardness(f"{TARGET.help} Default: the optimum.")] = None,
    run: RunOptions,
    reading: ReadOptions,
) -> None:
    """Find the population that a method needs, or the evaluations that an optimiser needs."""
    from linkviz.analysis.experiments.sweep import sweep as run_sweep

    if bool(problems) == bool(preset):
        raise InputError("Give either one or more PROBLEMs or a --preset.")
    request = Request(plot, "chart") if plot else None
    if request:
        require_libraries(for_window=False)
    unmasked = replace(reading, mask=False)  # the plan does the masking, and its file tells of it
    documents = {name: unmasked.open(name).document for name in dict.fromkeys(problems or [])}
    subjects = tuple(Subject(name, document.problem) for name, document in documents.items())
    plan = preset_named(preset).plan(quick) if preset else Plan(())
    subjects = subjects or plan.subjects
    # A detector of the user's own may have parameters of these names too.
    terms = {name: text for name, text in (("budget", budget), ("target", target)) if text}
    run = replace(run, given={**run.given, **terms})
    protocol = {"runs": runs, "successes": successes, "interval": interval, "cap": cap}
    if optimiser or plan.terms:
        others = {"method": method, "found": run.found or None, **protocol}
        plan = _with_optimisers(
            plan, optimiser, run, [n for n, v in others.items() if v is not None]
        )
    else:
        typed = ",".join(method or plan.methods).split(",")
        named = [_with_saved_options(settings_named(name), documents.values()) for name in typed]
        settings = tuple(dict.fromkeys(map(reading.with_timeout, run.for_several(named))))
        methods, bisection = (
            tuple(s.method for s in settings),
            _overridden(plan.protocol, **protocol),
        )
        plan = replace(plan, methods=methods, settings=settings, protocol=bisection)
    detectors = plan.settings or (Settings(),)
    inputs = [p for s in subjects for m in detectors for p in input_files(s.name, s.problem, m)]
    _check_outputs(output, plot, inputs)
    seed = saved_seed(output) if seed is None else seed
    plan = replace(
        plan,
        subjects=subjects,
        trials=plan.trials if trials is None else trials,
        seed=draw_seed() if seed is None else seed,
        mask=saved_mask(output) if reading.mask is None else reading.mask,
    )
    file = SweepFile(output, plan)
    file.resume()
    total = f"{plan.size:,} {trial_noun(bool(plan.terms))}s"
    note(f"Seed {plan.seed}. {len(file.rows):,} of {total} are already done.")
    with progress_bar() as progress:
        for row in run_sweep(plan, {row.key for row in file.rows}, jobs or -1, scheduler):
            file.append(row)
            progress(len(file.rows) / plan.size, f"{len(file.rows):,} of {total}")
    file.write()
    measure = "evaluations" if plan.terms else PRESETS[preset].measure if preset else "population"
    if request:  # before printing, which a closed pipe would end
        from linkviz.draw.export.render import render_sweep

        render_sweep(request, file.rows, measure, plan.x_label)
    _print_summary(file.rows, measure)


def _with_optimisers(
    plan: Plan, typed: list[str] | None, run: RunOptions, others: list[str]
) -> Plan:
    """`others` are the flags given that only a bisection has."""
    options = {option.name: option for option in (BUDGET, TARGET, POPULATION)}
    for name in *others, *(run.given.keys() - options.keys()):
        raise InputError(f"A sweep of optimisers takes no --{name.replace('_', '-')}.")
    names = (Entrant.named(name).name for name in ",".join(typed or plan.methods).split(","))
    terms = Terms(**{name: options[name].read(str(text)) for name, text in run.given.items()})
    return replace(plan, methods=tuple(dict.fromkeys(names)), terms=terms)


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
        what = f"{measure}, mean ± standard deviation"
        print(
            f"{series.label}: {'median evaluations to the optimum' if series.is_hardness else what}"
        )
        for point in series.points:
            said = _of_runs(point) if series.is_hardness else _of_bisections(point)
            print(f"  {point.rows[0].problem}: {said}")
        for fit in filter(None, map(series.fit, ("log", "power"))):
            print(f"  {fit.kind} fit: {fit}")


def _of_runs(point: Point) -> str:
    median = "no median" if np.isnan(point.average) else f"{point.average:,.0f}"
    return f"{median}; {point.successes} of {len(point.rows)} solved"


def _of_bisections(point: Point) -> str:
    parts = [f"{point.average:,.0f} ± {point.deviation:,.0f}"] if point.successes else []
    if failed := len(point.rows) - point.successes:
        parts.append(f"no population under the cap succeeded in {failed} of {len(point.rows)}")
    return "; ".join(parts)
