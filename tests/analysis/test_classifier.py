import json

import numpy as np
import pandas as pd
import pytest

import poe_nb as poe


@pytest.fixture
def scores(random_scores):
    return random_scores(3, 12)


@pytest.fixture
def profiles(scores):
    return poe.profiles(scores, ["G0", "G1", "G2"])


@pytest.fixture
def tool(profiles):
    return profiles.merge({"première": [1, 27], "=high": {"G0": "over"}})


def test_a_class_sums_its_profiles_and_the_first_claim_wins(scores, profiles, tool):
    p = profiles.probabilities
    sums = [p[columns].sum(axis=1) for columns in ([1, 27], [*range(19, 27)], [*range(2, 19)])]
    expected = pd.concat(sums, axis=1, keys=["première", "=high", "other"])
    classes = tool.apply(scores)
    np.testing.assert_allclose(classes.probabilities, expected, rtol=1e-5)
    assert classes.labels.tolist() == expected.idxmax(axis=1).tolist()
    assert "class =high" in repr(classes)
    assert "8 profiles" in repr(tool)


def test_gaps_take_the_frequencies_of_the_defining_samples(scores, profiles, scores_of):
    p = np.array([[np.nan, np.nan], [0, np.nan], [0, np.nan]])
    classes = profiles.merge({"high": {"G0": 1}}).apply(scores_of(p, p))
    assert classes.probabilities.loc["s0", "high"] == pytest.approx(scores.p_over.iloc[0].mean())
    assert classes.table["missing"].tolist() == [1, 3]
    assert classes.labels.isna().tolist() == [False, True]


def test_another_platform_is_matched_by_symbol(scores, tool):
    def renamed(table):
        return table.rename(index=lambda gene: f"probe {gene}")[::-1]

    tables = [renamed(t) for t in (scores.p_under, scores.p_over, scores.expression, scores.genes)]
    other = poe.Scores(*tables, scores.samples)
    pd.testing.assert_frame_equal(tool.apply(other).table, tool.apply(scores).table)
    with pytest.raises(ValueError, match="needs the gene G0"):
        tool.apply(poe.Scores(*(table[:2] for table in tables), scores.samples))


def test_a_saved_tool_classifies_held_out_lung_samples(tmp_path):
    lung = poe.datasets.lung()
    fit = poe.fit(poe.Study(lung.expression.iloc[:, ::2], genes=lung.genes), progress=False)
    markers = {"SQ": "KRT5", "COID": "CHGA", "NL": "TEK"}
    rules = {name: {gene: "over"} for name, gene in markers.items()}
    poe.profiles(fit, markers.values()).merge(rules, rest="AD").save(tmp_path / "lung.json")
    new = fit.transform(lung.expression.iloc[:, 1::2])
    labels = poe.Classifier.load(tmp_path / "lung.json").apply(new).labels
    truth = lung.samples["histology"].iloc[1::2]
    assert (labels == truth).groupby(truth).mean().drop("SCLC").min() > 0.7


@pytest.mark.parametrize("ids", [["007", "b", "NA"], [7, 8, 9]])
def test_saving_loses_nothing(scores, tmp_path, ids):
    for table in (scores.p_under, scores.p_over, scores.genes):
        table.index = ids
    tool = poe.profiles(scores, ids).merge({"é": [1, 2]}, rest="rest")
    tool.save(tmp_path / "tool.json")
    loaded = poe.Classifier.load(tmp_path / "tool.json")
    pd.testing.assert_frame_equal(loaded.genes, tool.genes, check_exact=True)
    pd.testing.assert_frame_equal(loaded.apply(scores).table, tool.apply(scores).table)


def test_a_failed_save_leaves_the_old_file(tool, tmp_path, monkeypatch):
    path = tmp_path / "tool.json"
    path.write_text("old")

    def disk_full(_):
        raise OSError("disk full")

    monkeypatch.setattr("os.fsync", disk_full)
    with pytest.raises(OSError, match="disk full"):
        tool.save(path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 2}, "needs an upgrade"),
        ({"genes": [{"id": "a"}]}, "lacks"),
        ({"classes": [{"name": "a", "profiles": [0]}]}, "unknown"),
        ({"rest": None}, "name in text"),
    ],
)
def test_a_bad_file_is_explained(tool, tmp_path, change, message):
    path = tmp_path / "tool.json"
    tool.save(path)
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(ValueError, match=message):
        poe.Classifier.load(path)


def test_a_class_left_empty_is_refused(profiles):
    with pytest.raises(ValueError, match="'b' has no profile of its own"):
        profiles.merge({"a": {"G0": 1}, "b": 27})


def test_a_study_with_another_normal_gets_a_caution(scores_of):
    low = [[1.0] * 40 + [0.0] * 60]
    first, turned = scores_of(low, np.zeros((1, 100))), scores_of(np.zeros((1, 100)), low)
    tool = poe.profiles(first, ["g0"]).merge({"low": {"g0": "under"}})
    assert not tool.apply(first).caution
    assert "G0 is under in 0% of these samples, against 40%" in tool.apply(turned).caution


def test_another_platforms_spot_number_is_not_taken_for_the_gene(scores_of):
    over = [[1, 1, 0, 0], [0, 0, 1, 1]]
    own, swapped, renamed = (
        scores_of(np.zeros((2, 4)), over, list(symbols)) for symbols in ("AB", "BA", "CB")
    )
    tool = poe.profiles(own, "A").merge({"high": {"A": "over"}})
    assert tool.apply(swapped).labels.tolist() == ["other", "other", "high", "high"]
    assert tool.apply(swapped).caution == tool.apply(own).caution == ""
    assert tool.apply(renamed).labels.tolist() == ["high", "high", "other", "other"]
    assert "Row g0 is C here, and was A" in tool.apply(renamed).caution


def test_one_sample_prints_its_class_and_probabilities(scores_of):
    tool = poe.profiles(scores_of([[0, 0]], [[1, 0]]), "g0").merge({"high": 3})
    text = repr(tool.apply(scores_of([[0]], [[0.8]])))
    assert text.startswith("Class of s0: high")
    assert "probability 0.80" in text
    assert tool.classes_of([3, 1]) == ["high", "other"]
    with pytest.raises(ValueError, match="from 1 to 3"):
        tool.classes_of([0])
