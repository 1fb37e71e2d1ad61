"""Imports point one way."""

import ast

import pytest
from support import ROOT

import revtools

SOURCE = ROOT / "src" / "revtools"
LAYERS = [
    "__main__", "__init__", "cli", "pipeline", "report", "export", "evaluation", "stats", "roles",
    "judges", "contexts", "corpora", "classroom", "alignment", "readers", "llm", "models", "text", "streams", "reviews",
    "results", "records", "schema", "record_types", "atomic", "hashes", "labels", "limits", "errors", "version",
]  # fmt: skip
FILES = sorted(SOURCE.rglob("*.py"))


def layer_of(file):
    return file.relative_to(SOURCE).parts[0].removesuffix(".py")


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_point_down():
    for file in FILES:
        own = layer_of(file)
        for name in imports(file):
            package, layer, *_ = [*name.split("."), None]
            if package == "typer":
                assert own == "cli", f"{file} imports typer"
            if package == "revtools" and layer not in LAYERS:
                assert own == "cli", f"{file} imports the public functions"
            elif package == "revtools":
                assert LAYERS.index(layer) >= LAYERS.index(own), f"{file} imports {name}"
                assert (own, layer) != ("models", "records"), f"{file} takes records, not strings and arrays"


def test_the_library_never_prints_or_exits():
    for file in FILES:
        calls = {ast.unparse(node.func) for node in ast.walk(ast.parse(file.read_text())) if isinstance(node, ast.Call)}
        assert layer_of(file) == "cli" or not calls & {"print", "exit", "sys.exit"}, file


@pytest.mark.parametrize("name", sorted(set(revtools.__all__) - {"__version__"}))
def test_public_names_are_documented_callables(name):
    assert callable(getattr(revtools, name)) and getattr(revtools, name).__doc__


def test_no_two_files_share_a_name():
    names = [file.name for file in FILES if file.name != "__init__.py"]
    assert not {name for name in names if names.count(name) > 1}


def test_no_two_public_classes_or_functions_share_a_name():
    def defined(node):
        if isinstance(node, ast.Assign) and not ast.unparse(node.targets[0]).isupper():  # A type alias.
            return ast.unparse(node.targets[0])
        return getattr(node, "name", "_")

    names = [defined(node) for file in FILES for node in ast.parse(file.read_text()).body]
    shared = {name for name in names if names.count(name) > 1 and not name.startswith("_")}
    # `record_types` spells out for users' type checkers the records that the package handles as plain dicts.
    assert shared == {"command", "Record", "Revision"}
