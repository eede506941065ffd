"""Each tutorial runs cleanly, and what its prose says is true.

claims/<notebook>.py asserts on the notebook's variables, in its kernel, after its last cell. The
folded solutions run next, and last the file's `check_solutions()`, if it defines one.
"""

from pathlib import Path

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError

from .runner import NOTEBOOKS, downloads, execute, read, reason_to_skip, solutions

CLAIMS = Path(__file__).parent / "claims"
each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@each_notebook
def test_it_runs_and_its_claims_and_solutions_hold(path, tmp_path):
    notebook = read(path)
    if reason := reason_to_skip(notebook):
        pytest.skip(reason)
    claims = (CLAIMS / f"{path.stem}.py").read_text("utf-8")
    last = "if 'check_solutions' in globals(): check_solutions()"
    execute(notebook, tmp_path, then=[claims, *solutions(notebook), last])


@each_notebook
def test_it_stores_no_outputs_and_ends_with_solved_exercises(path):
    notebook = read(path)
    nbformat.validate(notebook)
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)
    assert solutions(notebook)


def test_only_one_notebook_downloads():
    assert [path.name[:2] for path in NOTEBOOKS if downloads(read(path))] == ["09"]


@pytest.mark.parametrize(
    ("code", "failure"),
    [
        ("import warnings; warnings.warn('mind the gap')", AssertionError),
        ("assert False, 'mind the gap'", CellExecutionError),
    ],
)
def test_a_warning_or_a_false_claim_fails(code, failure, tmp_path):
    with pytest.raises(failure, match="mind the gap"):
        execute(nbformat.v4.new_notebook(), tmp_path, then=[code])
