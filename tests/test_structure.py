"""What the import contracts in pyproject.toml cannot see: names and attributes in the source."""

import ast
from functools import cache
from importlib import import_module
from pathlib import Path

import linkviz
from linkviz.methods.registry import METHODS
from linkviz.methods.run import Run

SOURCE = Path(linkviz.__file__).parent
REGISTRY = "methods/registry.py"
DEFAULTS_AND_PRESETS = "methods/settings.py", "analysis/experiments/presets.py"
MIGRATION = "formats/document_file.py"
PACKAGE_OF = {name: method.detector.rpartition(".")[0] for name, method in METHODS.items()}


@cache
def mentions():
    """Each string, import, name and attribute, with its file. A docstring is one long string."""
    found = set()
    for path in SOURCE.rglob("*.py"):
        file = path.relative_to(SOURCE).as_posix()
        for node in ast.walk(ast.parse(path.read_bytes())):
            match node:
                case ast.Name(id=name) | ast.Attribute(attr=name):
                    found.add((file, "name", name))
                case ast.Constant(value=str(text)):
                    found.add((file, "string", text))
                case ast.Import():
                    found |= {(file, "import", alias.name) for alias in node.names}
                case ast.ImportFrom():
                    found |= {(file, "import", f"{node.module}.{a.name}") for a in node.names}
    return found


def files_with(is_meant, only=""):
    return {file for file, kind, text in mentions() if only in ("", kind) and is_meant(text)}


def outside(package, files):
    folder = package.removeprefix("linkviz.").replace(".", "/")
    return {file for file in files if not file.startswith(f"{folder}/")}


def test_only_its_package_the_defaults_and_the_presets_spell_a_method_s_name():
    for name, package in PACKAGE_OF.items():
        files = files_with(name.__eq__, "string")
        assert files, name
        assert outside(package, files) <= {REGISTRY, MIGRATION, *DEFAULTS_AND_PRESETS}, name


def test_only_the_registry_imports_a_method_s_package():
    for package in set(PACKAGE_OF.values()):
        # As a string too, since code that computes is named as "module:function".
        files = files_with(lambda name, package=package: f"{name}.".startswith(f"{package}."))
        assert outside(package, files) == {REGISTRY}, package


def test_a_method_s_record_type_stays_in_its_package():
    for method in METHODS.values():
        import_module(method.detector.partition(":")[0])
    import_module("linkviz.methods.custom.record")
    assert Run.__subclasses__()
    for record in Run.__subclasses__():
        files = files_with(lambda name, record=record: name.split(".")[-1] == record.__name__)
        assert files
        assert not outside(record.__module__.rpartition(".")[0], files), record


def test_of_the_methods_code_only_what_explains_reads_the_truth():
    readers = files_with({"truth", "find_truth"}.__contains__)
    readers = [Path(file) for file in readers if file.startswith("methods/")]
    assert readers
    for file in readers:
        assert (
            file.stem in ("explain", "spurious", "patterns") or file.parent.name == "diagnosis"
        ), file
