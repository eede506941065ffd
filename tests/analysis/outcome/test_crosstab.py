from math import comb

import pytest

import poe_nb as poe


def test_a_perfect_split_has_the_exact_probability(trial):
    found = poe.crosstab(trial, "s", ["yes"] * 10 + ["no"] * 9 + [None])
    assert found.counts.to_dict() == {"no": {"a": 0, "b": 9}, "yes": {"a": 10, "b": 0}}
    assert (found.p, found.left_out) == (pytest.approx(1 / comb(19, 9)), 1)
    assert found.shares.loc["b", "no"] == 1


def test_a_sparse_table_is_compared_with_random_ones(trial):
    # Three pairs, each with its own outcome: 3! of the 90 orders of the outcomes do as well.
    pairs = [0, 0, 1, 1, 2, 2] + [None] * 14
    assert poe.crosstab(trial, pairs, pairs).p == pytest.approx(6 / 90, abs=0.01)


def test_the_table_for_print_has_shares_totals_and_plain_headings(trial):
    found = poe.crosstab(trial, ["<b>"] * 10 + ["b"] * 9 + [None], "e")
    assert found.table.columns.tolist() == ["e 0", "e 1", "samples"]
    assert found.table.loc["<b>"].tolist() == ["3 (30%)", "7 (70%)", "10"]
    assert found.table.loc["all"].tolist() == ["5 (26%)", "14 (74%)", "19"]
    assert "7 (70%)" in repr(found)
    assert "&lt;b&gt;</th>" in found._repr_html_()


def test_a_p_value_beyond_the_random_tables_is_shown_as_a_bound(trial):
    assert "p ≤ 0.0001" in repr(poe.crosstab(trial, "g", "g"))


def test_the_exported_table_holds_the_test_and_no_formula(trial, tmp_path):
    found = poe.crosstab(trial, ["=1+1"] * 10 + ["b"] * 10, "s")
    found.export(tmp_path / "t.csv")
    lines = (tmp_path / "t.csv").read_text("utf-8").splitlines()
    assert lines[1] == "'=1+1,10 (100%),0 (0%),10"
    assert lines[-1] == "p = 1.08e-05 (Fisher's exact test),,,"
    with pytest.raises(ValueError, match="end its name in"):
        found.export(tmp_path / "t.docx")
