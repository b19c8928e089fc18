import re
import shlex
from pathlib import Path

import pytest

import linkviz
from linkviz.analysis.experiments.presets import PRESETS
from linkviz.draw.views import DRAWN_WITHOUT_WINDOW
from linkviz.formats.exports import EXPORTS
from linkviz.formats.instances import FORMATS
from linkviz.formats.sources import bundled
from linkviz.methods.findings import GENERAL_CAUSES
from linkviz.methods.registry import METHODS, method_named
from linkviz.problem.functions import SUB_FUNCTIONS
from linkviz.problem.generators import FAMILIES, format_call
from tests.support.published import ROOT

PAGES = {
    page: page.read_text("utf-8") for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
EXAMPLES = [
    pytest.param(*example, id=f"{page.stem}-{number}")
    for page, text in PAGES.items()
    for number, example in enumerate(re.findall(r"```(sh|python|json)\n(.*?)```", text, re.DOTALL))
]
# A Python example that starts with a file's name is that file, for the other examples to use.
FILES = {
    name: text
    for page in PAGES.values()
    for text, name in re.findall(r"```python\n(# (\w+\.py)\n.*?)```", page, re.DOTALL)
}


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(("language", "text"), EXAMPLES)
def test_examples_run(cli, language, text):
    for name, source in FILES.items():
        Path(name).write_text(source, "utf-8")
    if language == "python":
        exec(text, {})
    elif language == "json":
        Path("example.json").write_text(text)
        assert linkviz.load("example.json").blocks
    else:
        for line in text.splitlines():
            program, *arguments = shlex.split(line, comments=True)
            if program == "printf":
                Path(arguments[-1]).write_text(arguments[0].replace("\\n", "\n"))
            else:
                assert cli(*arguments).status == 0


@pytest.mark.usefixtures("cli")
def test_the_example_detector_is_exact():
    Path("my_detector.py").write_text(FILES["my_detector.py"], "utf-8")
    result = linkviz.detect("C4_5", "my_detector.py:detect", seed=1)
    assert result.missed == result.spurious == []


def test_every_name_is_documented():
    calls = [format_call(family, {}) for family in FAMILIES]
    methods = [*METHODS.values(), method_named("my.py:detect")]
    causes = set(GENERAL_CAUSES).union(*(method.causes for method in methods))
    names = [
        *causes,
        *METHODS,
        *DRAWN_WITHOUT_WINDOW,
        *EXPORTS,
        *FORMATS,
        *SUB_FUNCTIONS,
        *PRESETS,
        *calls,
    ]
    names += [*bundled("examples"), *bundled("lessons")]
    assert [name for name in names if not any(f"`{name}`" in text for text in PAGES.values())] == []


def test_links_lead_somewhere():
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\(([^)# ]*)#?([^) ]*)\)", text):
            target = (page.parent / file).resolve() if file else page
            assert target.exists(), (page, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", PAGES[target], re.MULTILINE)
                plain = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
                assert anchor in [heading.replace(" ", "-") for heading in plain]
