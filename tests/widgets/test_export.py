import ast
import csv
import io

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from poe_nb.widgets.export import literal, spreadsheet_text, variable_name


def test_formulas_are_made_inert_and_negative_numbers_are_not():
    table = pd.DataFrame({"@sum": [-1.5], "note": ["+A1"]}, pd.Index(["=1+1"], name="-id"))
    before = table.copy()
    rows = list(csv.reader(io.StringIO(spreadsheet_text(table))))
    assert rows == [["'-id", "'@sum", "note"], ["'=1+1", "-1.5", "'+A1"]]
    pd.testing.assert_frame_equal(table, before)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.text() | st.integers()))
def test_labels_come_back_from_their_source(labels):
    assert ast.literal_eval(literal(labels)) == labels


def test_numpy_labels_need_no_import():
    assert literal([np.int64(3), np.str_("a")]) == "[3, 'a']"


def test_an_object_is_called_what_the_notebook_calls_it(monkeypatch):
    value = object()
    monkeypatch.setattr("__main__._1", value, raising=False)
    assert variable_name(value, "fit") == "fit"
    monkeypatch.setattr("__main__.harvard", value, raising=False)
    assert variable_name(value, "fit") == "harvard"
