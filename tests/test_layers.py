"""The package's imports: which way they point, and what they need installed."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
LAYERS = [
    {"cli", "fit_command", "__main__"},
    {"__init__"},
    {"widgets", "plots"},
    {"analysis"},
    {"fitting"},
    {"sampler"},
    {"model"},
    {"study", "readers", "datasets"},
]
DEPTH = {name: depth for depth, names in enumerate(LAYERS) for name in names}


def imports():
    """Every file's layer with each dotted name that it imports, inside functions too."""
    for path in (ROOT / "poe_nb").rglob("*.py"):
        file = path.relative_to(ROOT / "poe_nb")
        part = file.parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.level, f"{file} has a relative import"
                yield from ((file, part, f"{node.module}.{own.name}") for own in node.names)
            elif isinstance(node, ast.Import):
                yield from ((file, part, own.name) for own in node.names)


def test_imports_point_only_downward():
    upward = []
    for file, part, name in imports():
        package, inner, *_ = f"{name}.".split(".")
        if package == "poe_nb" and DEPTH.get(inner, DEPTH["__init__"]) < DEPTH[part]:
            upward.append(f"{file} imports {name}")
    assert not upward


def test_the_sampler_and_the_model_work_without_pandas():
    used = {name.split(".")[0] for _, part, name in imports() if part in ("sampler", "model")}
    assert "numpy" in used
    assert "pandas" not in used


def test_every_dependency_is_imported():
    modules = {name.split(".")[0] for *_, name in imports()} - sys.stdlib_module_names
    sources = packages_distributions()
    used = {own.lower().replace("_", "-") for name in modules for own in sources.get(name, [])}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert {re.split(r"[<>=]", line)[0] for line in project["dependencies"]} <= used
