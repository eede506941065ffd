"""Spreadsheets and generated code, in which users' labels stay text."""

import ast
import keyword
import sys
from textwrap import indent

import numpy as np
import pandas as pd

from poe_nb.study.delimited import spreadsheet_lines


def spreadsheet_text(table: pd.DataFrame) -> str:
    """CSV in which text that a spreadsheet would run as a formula starts with an apostrophe."""
    names = ["" if name is None else name for name in table.index.names]
    return "".join(spreadsheet_lines(table.reset_index(names=names, allow_duplicates=True)))


def literal(label: object) -> str:
    """A label, or a list of them, as Python source."""
    if isinstance(label, list):
        return f"[{', '.join(map(literal, label))}]"
    if isinstance(label, np.generic):
        label = label.item()
    return repr(label if isinstance(label, str | int | float | tuple) else str(label))


def variable_name(value: object, default: str) -> str:
    """What the notebook calls this object, so that generated code runs as it is pasted."""
    for name, candidate in list(vars(sys.modules["__main__"]).items()):
        usable = name.isidentifier() and not keyword.iskeyword(name) and not name.startswith("_")
        if candidate is value and usable:
            return name
    return default


def one_cell(*scripts: str) -> str:
    """Scripts as one, with each import once. A cell shows only its last value unless told to."""
    given = [script for script in scripts if script]
    imports, bodies = set(), []
    for number, script in enumerate(given, 1):
        lines = script.split("\n")
        for statement in reversed(ast.parse(script).body):
            span = slice(statement.lineno - 1, statement.end_lineno)
            source = "\n".join(lines[span])
            if isinstance(statement, ast.Import | ast.ImportFrom):
                imports.add(source)
                del lines[span]
            elif isinstance(statement, ast.Expr) and number < len(given):
                imports.add("from IPython.display import display")
                inner = f"\n{indent(source, '    ')}\n" if "\n" in source else source
                lines[span] = [f"display({inner})"]
        bodies.append("\n".join(lines).strip())
    head = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return "\n\n".join(filter(None, ["\n".join(head), *bodies]))
