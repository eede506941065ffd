import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from poe_nb.study import delimited
from poe_nb.study.delimited import spreadsheet_lines


def parsed(table, separator=","):
    text = io.StringIO("".join(spreadsheet_lines(table, separator)), newline="")
    return list(csv.reader(text, delimiter=separator))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text('ab ,"\t\r\n=-1é'), st.floats(width=32, allow_nan=False), st.sampled_from(",\t"))
def test_text_and_numbers_come_back(text, number, separator):
    table = pd.DataFrame([[text, np.float32(number)]], columns=[text, "n"])
    (name, _), (cell, digits) = parsed(table, separator)
    assert name == cell
    assert cell.removeprefix("'") == text
    assert not cell.lstrip().startswith("=")
    assert np.float32(digits) == np.float32(number)


def test_gaps_are_blank_in_every_kind_of_column_and_blocks_join_up(monkeypatch):
    monkeypatch.setattr(delimited, "_CELLS_AT_ONCE", 8)
    columns = {
        "x": np.float32([0.1, np.nan, -2.5]),
        "n": pd.array([1, None, 3], "Int64"),
        "mixed": [1, None, True],
        "kind": pd.Categorical(["a", None, "a"]),
    }
    rows = [["0.1", "1", "1", "a"], [""] * 4, ["-2.5", "3", "True", "a"]]
    assert parsed(pd.DataFrame(columns))[1:] == rows
