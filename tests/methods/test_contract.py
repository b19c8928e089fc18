"""What every method must do: the built-in ones, and the template as a file and as a function."""

import pickle
from dataclasses import replace
from pathlib import Path
from runpy import run_path

import cloudpickle
import numpy as np
import pytest
from PIL import Image

import linkviz
from linkviz.analysis.explain import find_causes
from linkviz.analysis.hunt import hunt
from linkviz.analysis.outcome import run_and_score
from linkviz.document.model import Document
from linkviz.draw.export.render import render
from linkviz.draw.export.request import Request
from linkviz.draw.views import VIEWS, applies
from linkviz.formats.document_file import save_document
from linkviz.formats.sources import Reading, open_source
from linkviz.methods.findings import GENERAL_CAUSES
from linkviz.methods.options import ORDER, SEED, STRINGS
from linkviz.methods.registry import METHODS, method_of, settings_named
from linkviz.methods.running import run_detector, step_detail
from linkviz.methods.settings import Settings
from linkviz.runtime.arrays import as_links, link_tuples
from tests.support.boxes import Counted
from tests.support.detectors import TEMPLATE

NAMED = {name: name for name in METHODS} | {"file": f"{TEMPLATE}:detect"}
EVERY = NAMED | {"function": run_path(str(TEMPLATE))["detect"]}
PROBLEM = linkviz.load("C4_5")
GIVEN_STRINGS = "0000011111", "1111100000", "0101010101"

every_method = pytest.mark.parametrize("method", EVERY.values(), ids=EVERY)
every_named_method = pytest.mark.parametrize("method", NAMED.values(), ids=NAMED)


def settings_of(method, **options):
    plain = Settings("detect", function=method) if callable(method) else settings_named(method)
    return method_of(plain).configure(plain, **options)


def sized(method, population):
    return {"population": population} if method_of(settings_of(method)).option("population") else {}


def run_of(method, population=40, seed=1):
    return run_detector(PROBLEM, settings_of(method, **sized(method, population), seed=seed))


def pairs(links):
    return sorted(link_tuples(as_links(links)))


def story(run):
    states = map(run.state, range(run.steps + 1))
    steps = [(state.variable, pairs(state.links), state.evaluations) for state in states]
    return steps, run.groups, run.optima and run.optima.strings.tolist()


def options_with_values(method):
    """Each option, with a value that is not its default."""
    for option in SEED, *method_of(settings_of(method)).options:
        others = [choice for choice in option.choices if choice != option.default]
        values = {bool: not option.default, int: 3, float: 0.125, tuple: (2, 0, 1)}
        yield option, GIVEN_STRINGS if option is STRINGS else [*others, values.get(option.kind)][0]


@every_method
def test_the_seed_decides_the_run(method):
    first, again, *others = (story(run_of(method, 2, seed)) for seed in (1, 1, 2, 3))
    assert first == again
    assert any(other != first for other in others)


@every_method
@pytest.mark.parametrize("population", [20, None])
def test_the_evaluations_reported_are_those_that_a_black_box_saw(method, population):
    counted = Counted(linkviz.load("separate(trap3, 2)"))
    result = linkviz.detect(counted.box, method, **sized(method, population), seed=1)
    assert result.evaluations + result.audit_evaluations == counted.calls > 0


@every_method
def test_links_are_sorted_distinct_pairs(method):
    links = link_tuples(run_of(method).links)
    assert links == sorted(set(links)) != []
    assert all(0 <= i < j < PROBLEM.variables for i, j in links)


@every_method
def test_the_steps_add_up_to_the_result(method):
    run = run_of(method)
    standing, spent = [], 0
    for state in map(run.state, range(1, run.steps + 1)):
        assert sorted(pairs(state.known) + pairs(state.gone)) == standing
        standing = pairs(state.links)
        assert sorted(pairs(state.known) + pairs(state.new)) == standing == sorted(set(standing))
        assert set(pairs(state.again)) <= set(standing)
        assert spent <= state.evaluations
        spent = state.evaluations
    last = run.state(run.steps)
    assert (pairs(last.links), last.evaluations) == (link_tuples(run.links), run.evaluations)


@every_method
def test_its_runs_have_the_evidence_for_the_views_that_it_declares(method):
    run = run_of(method)
    declared = method_of(run.settings)
    sentences = (
        declared.describe_step(PROBLEM, run.state(position + 1)) for position in range(run.steps)
    )
    has_evidence = {
        "steps": lambda: run.steps and all(sentences),
        "tree": lambda: step_detail(PROBLEM, run, 0).tree.tests[0] == run.state(1).variable,
        "strings": lambda: len(step_detail(PROBLEM, run, 0).classes) == run.population,
        "witness": lambda: len(run.witnesses) == len(run.timeline.sightings),
        "learning": lambda: len(run.discoveries) == run.steps > 0,
        "search": lambda: len(run.optima.climbs) == run.population,
        "dendrogram": lambda: run.hierarchy,
        "output": lambda: run.output == "",
        # Whether a user's detector gives weights is known only once it has run.
        "heatmaps": lambda: run.weights or not applies("heatmaps", declared, run),
        "weights": lambda: run.weights or not applies("weights", declared, run),
        "hunt": lambda: len(hunt(PROBLEM, run.fixed_settings, 2).mistakes) == 2,
    }
    for view in declared.views:
        assert has_evidence[view](), view


@every_method
def test_each_view_that_applies_is_drawn_and_the_others_are_refused(method, qapp):
    outcome = run_and_score(PROBLEM, settings_of(method, **sized(method, 40), seed=1))
    for name in (name for name, view in VIEWS.items() if view.suffixes):
        request = Request(Path(f"{name}.png"), name, size=(480, 320))
        if applies(name, outcome.method, outcome.run):
            render(request, Document(PROBLEM), outcome)
            shades = np.asarray(Image.open(request.path).convert("L"))
            assert np.mean(shades != shades[0, 0]) > 0.02, name
        else:
            with pytest.raises(linkviz.InputError, match=f"The {name} view needs"):
                render(request, Document(PROBLEM), outcome)


@every_method
def test_an_option_reads_what_it_writes(method):
    for option, value in options_with_values(method):
        assert option.of(settings_of(method, **{option.name: value})) == value != option.default
        if option is not STRINGS:  # which come from a file
            assert option.checked(option.read(option.write(value))) == value


@every_named_method
def test_each_flag_reaches_the_settings(method, cli, monkeypatch):
    asked, flags, values = [], [], {}
    monkeypatch.setattr(
        "linkviz.cli.detect.run_detector",
        lambda problem, settings, progress: asked.append(settings) or run_of(method),
    )
    Path("strings.txt").write_text("\n".join(GIVEN_STRINGS))
    for option, value in options_with_values(method):
        flag, values[option.name] = option.name.replace("_", "-"), value
        if option.kind is bool:
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            flags += [f"--{flag}", "strings.txt" if option is STRINGS else option.write(value)]
    assert cli("detect", "C4_5", "--method", method, *flags).status == 0
    assert asked == [settings_of(method, **values)]


@every_named_method
def test_each_option_survives_in_a_document(method):
    for option, value in options_with_values(method):
        document = Document(PROBLEM).with_settings(settings_of(method, **{option.name: value}))
        save_document(document, Path("saved.linkviz"))
        assert open_source("saved.linkviz", Reading(run_code=True)).document == document, option


def test_a_document_keeps_only_the_seed_of_a_function_that_lives_in_a_script():
    settings = settings_of(EVERY["function"], seed=5, tolerance=0.5)
    save_document(Document(PROBLEM, run=settings), Path("saved.linkviz"))
    assert open_source("saved.linkviz").document.run == replace(Document().run, seed=5)


@every_method
def test_an_option_that_it_lacks_is_refused_by_name(method, cli):
    declared = method_of(settings_of(method))
    options = {o.name: (o, value) for other in METHODS for o, value in options_with_values(other)}
    lacking = [name for name in options if not declared.option(name)]
    for name in lacking:
        with pytest.raises(linkviz.InputError, match=f"has no option “{name}”. It has seed"):
            linkviz.detect(PROBLEM, method, **{name: options[name][1]})
    if not callable(method):
        name = ORDER.name if ORDER.name in lacking else "groups"
        ended = cli("detect", "C4_5", "--method", method, f"--{name}", 2)
        assert ended.status == 2
        assert f"{declared.title} has no option “{name}”" in ended.err


@every_method
def test_each_wrong_link_has_one_finding_with_a_declared_cause(method):
    true, causes = set(PROBLEM.graph.edges), set()
    hampered = {"population": 1}, {"population": 12}, {"population": 12, "tolerance": 99.0}
    for options in *hampered, {"budget": 40}:
        if not all(map(method_of(settings_of(method)).option, options)):
            continue
        run = run_and_score(PROBLEM, settings_of(method, seed=1, **options)).run
        findings, found = find_causes(PROBLEM, run), set(link_tuples(run.links))
        assert sorted((finding.link, finding.kind) for finding in findings) == sorted(
            (link, "missed" if link in true else "spurious") for link in found ^ true
        )
        causes |= {finding.cause for finding in findings}
    assert causes - {"unknown"}
    assert causes <= {*method_of(run.settings).causes, *GENERAL_CAUSES}


@every_method
def test_a_run_can_be_sent_to_another_process(method):
    run = run_of(method, 4)
    copy = pickle.loads(cloudpickle.dumps(run))
    assert story(copy) == story(run)
    assert find_causes(PROBLEM, copy) == find_causes(PROBLEM, run)
