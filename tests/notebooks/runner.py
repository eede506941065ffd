"""Runs a tutorial in a kernel of its own, for the tests and the benchmark."""

import os
import re
from pathlib import Path
from textwrap import dedent

import nbformat
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient import NotebookClient

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
LUNG_STUDIES = ROOT.parent / "shared" / "data" / "lungExpression"

_FOLDED = re.compile(r"<details>.*?</details>", re.DOTALL)
_FENCED = re.compile(r"```python\n(.*?)```", re.DOTALL)


def read(path):
    return nbformat.read(path, as_version=4)


def sources(notebook, kind):
    return [cell.source for cell in notebook.cells if cell.cell_type == kind]


def solutions(notebook):
    """The Python that is folded away in the Markdown cells, in order."""
    folded = _FOLDED.findall("\n".join(sources(notebook, "markdown")))
    return [dedent(code) for code in _FENCED.findall("\n".join(folded))]


def downloads(notebook):
    code = sources(notebook, "code") + solutions(notebook)
    return any("lung_studies(" in source for source in code)


def reason_to_skip(notebook):
    if downloads(notebook) and not LUNG_STUDIES.is_dir():
        return "the three lung studies are not shipped, and ../shared/data/lungExpression is absent"
    return None


def execute(notebook, folder, then=()):
    """Run the cells in `folder`, and `then` more code. Returns the cells with their outputs.

    An error, or anything written to standard error, which is where warnings go, is raised.
    """
    cells = [*notebook.cells, *map(nbformat.v4.new_code_cell, then)]
    copy = nbformat.v4.new_notebook(cells=cells)
    # Without the user's kernel folders, "python3" is the interpreter that runs the tests.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(copy, km=kernel, timeout=300)
    places = {"POE_NB_DATA": str(LUNG_STUDIES), "IPYTHONDIR": str(folder / ".ipython")}
    client.execute(cwd=folder, env=os.environ | places, cleanup_kc=True)

    widgets = copy.metadata.get("widgets", {}).get("application/vnd.jupyter.widget-state+json", {})
    shown = [(cell.source, cell.get("outputs", [])) for cell in copy.cells]
    for model in widgets.get("state", {}).values():
        shown.append(("an Output widget", model["state"].get("outputs", [])))
    for source, outputs in shown:
        for output in outputs:
            if output["output_type"] == "error" or output.get("name") == "stderr":
                text = output.get("text") or output["evalue"]
                raise AssertionError(f"{text}\nwas shown by\n{source}")
    return copy.cells
