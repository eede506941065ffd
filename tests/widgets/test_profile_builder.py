import gc
import itertools
import weakref

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import poe_nb as poe
from poe_nb.plots.grid import strips_of
from poe_nb.widgets.colours import CATEGORIES
from poe_nb.widgets.profile_builder.annotations import likely_outcome
from poe_nb.widgets.profile_builder.members import as_rules, carried
from poe_nb.widgets.tracks import track

from .planted import HOSTILE, planted_scores

FIRST, LAST = [f"s{n}" for n in range(5)], [f"s{n}" for n in range(15, 20)]


@pytest.fixture
def scores():
    scores = planted_scores()
    scores.samples["months"] = np.arange(1.0, 21)
    scores.samples["dead"] = [1, 1, 1, 0] * 5
    return scores


@pytest.fixture
def builder(scores):
    builder = poe.ProfileBuilder(scores, genes=["SYM0", "g10"])
    yield builder
    builder.close()


def test_it_lists_the_profiles_that_occur_commonest_first(builder):
    assert builder.genes == ["g0", "g10"]
    rows = [(row["profile"], row["states"], row["samples"]) for row in builder._sheet["rows"]]
    assert rows == [(5, [0, 0], 10), (4, [0, -1], 5), (8, [1, 0], 5)]
    assert builder.classes.iloc[[0, 7, 19]].tolist() == ["SYM0↑", "all normal", "SYM10↓"]


def test_pages_reach_every_profile(builder):
    builder.genes, builder.listing, builder.page = ["g0", "g1", "g2", "g3"], "all", 99
    assert [row["profile"] for row in builder._sheet["rows"]] == list(range(55, 82))


def test_merging_on_screen_gives_a_series_that_can_be_observed(builder):
    seen = []
    builder.observe(lambda change: seen.append(change.new), "classes")
    builder.selected_profiles = [8, 4]
    assert builder.selected_samples == FIRST + LAST
    builder._merge_selected(" odd ")
    assert seen[-1].tolist() == ["odd"] * 5 + ["other"] * 10 + ["odd"] * 5
    builder.selected_profiles = {"SYM10": "under", "SYM0": 0}
    builder._merge_selected("low")
    assert builder.merged == {"odd": [8], "low": [4]}
    builder._select_class("odd")
    builder._merge_selected("high")
    assert builder.merged == {"low": [4], "high": [8]}


def test_classes_survive_changes_of_genes_until_their_own_gene_goes(builder):
    builder.merged = {"high": {"SYM0": "over"}, "low": 4}
    before = builder.classes
    builder._place_gene(30, 0)
    builder._place_gene(0, 2)
    assert builder.genes == ["g30", "g10", "g0"]
    pd.testing.assert_series_equal(builder.classes, before)
    builder._place_gene(0, None)
    assert list(builder.merged) == ["low"]
    builder.genes = []
    assert builder.classes.isna().all()
    assert builder.merged == {}


def test_a_selection_from_elsewhere_replaces_the_selected_profiles(builder):
    builder.selected_profiles = 8
    builder.selected_samples = ["s9"]
    assert (builder.selected_profiles, builder.selected_samples) == ([], ["s9"])


@pytest.mark.parametrize(
    ("name", "value", "words"),
    [
        ("genes", ["nonesuch"], "No gene"),
        ("genes", [f"g{n}" for n in range(13)], "1 to 12"),
        ("merged", {"a": 10}, "not a profile"),
        ("merged", {"": 1}, "needs a name"),
        ("rest", " ", "needs a name"),
        ("selected_profiles", [0], "not a profile"),
        ("time", "nonesuch", "no annotation"),
    ],
)
def test_a_bad_value_is_refused_and_changes_nothing(builder, name, value, words):
    before = getattr(builder, name), builder._sheet
    with pytest.raises(ValueError, match=words):
        setattr(builder, name, value)
    assert (getattr(builder, name), builder._sheet) == before


def test_annotation_and_survival_panels(builder):
    builder.view = "annotation"
    assert builder._panel["counts"] == [[0, 10], [0, 5], [5, 0]]
    builder.view, builder.merged = "survival", {"high": 8}
    curves = {curve["name"]: curve for curve in builder._panel["curves"]}
    assert curves["high"]["survival"] == pytest.approx([1, 0.8, 0.6, 0.4, 0.4, 0])
    assert builder._panel["marks"] == [0, 5, 10, 15, 20]
    assert curves["other"]["atRisk"] == [15, 15, 11, 6, 1]
    builder.by = "profile"
    assert len(builder._panel["curves"]) == 3
    builder.event = "age"
    assert "must be 1 or True" in builder._panel["text"]


def test_an_outcome_is_guessed_only_where_its_name_is_plain():
    samples = pd.DataFrame({"age_years": [50, 60, 70], "os_days": [5, 3, 9], "male": [0, 1, 1]})
    assert likely_outcome(samples) == {"time": "os_days"}
    assert likely_outcome(samples.assign(dead=[1, 0, 1], rfs_days=[1, 2, 3])) == {"event": "dead"}


@pytest.mark.parametrize(
    "state",
    [
        {"view": "samples", "listing": "all"},
        {"view": "annotation", "annotation": HOSTILE[0]},
        {"view": "annotation", "annotation": "age"},
        {"view": "survival"},
    ],
)
def test_its_code_reproduces_the_view_and_its_picture_is_drawn(scores, state):
    merged = {HOSTILE[2]: [{"g0": "over"}, 1], HOSTILE[1]: {"g10": "under"}}
    builder = poe.ProfileBuilder(scores, ["g0", "g10", "g38", "g39"], merged=merged, **state)
    names = {"fit": scores}
    exec(builder.code(), names)
    assert names["classifier"].classes == builder.merged
    pd.testing.assert_series_equal(names["classes"].labels, builder.classes)
    shown = names["shown"].curves.iloc[:, 1:] if state["view"] == "survival" else names["shown"]
    np.testing.assert_allclose(builder.table().iloc[:, -shown.shape[1] :], shown)
    assert len(builder.picture().getcolors(10**6)) > 10
    assert ",=1+1" not in builder._csv_text()


def test_closing_frees_the_fit():
    scores = planted_scores()
    builder, alive = poe.ProfileBuilder(scores, ["g0"], merged={"a": 3}), weakref.ref(scores)
    del scores
    builder.close()
    gc.collect()
    assert alive() is None


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sets(st.integers(1, 27), min_size=1), st.permutations("abcd"), st.integers(2, 4))
def test_members_are_carried_and_described_as_by_enumeration(numbers, order, length):
    old, new, numbers = list("abc"), order[:length], sorted(numbers)
    inside = {
        own for n, own in enumerate(itertools.product((-1, 0, 1), repeat=3), 1) if n in numbers
    }
    wanted = [
        number
        for number, own in enumerate(itertools.product((-1, 0, 1), repeat=length), 1)
        if tuple(dict(zip(new, own, strict=True)).get(gene, 0) for gene in old) in inside
    ]
    assert carried(numbers, old, new) == wanted
    genes = ["g0", "g1", "g2"]
    assert sorted(poe.profiles(planted_scores(), genes).select(as_rules(numbers, genes))) == numbers


def test_classes_come_back_with_their_gene(builder):
    builder.genes = ["g0", "g10", "g30"]
    builder.merged = before = {"ER-": [1, 2], "high": list(range(19, 28))}
    builder._place_gene(10, None)
    assert builder._notice == "Without SYM10, the class “ER-” is set aside."
    builder._restore_genes()
    assert (builder.genes, builder.merged, builder._notice) == (["g0", "g10", "g30"], before, "")
    builder._place_gene(10, None)
    builder.merged = builder.merged | {"new": [1]}
    builder._place_gene(10, 1)
    assert builder.merged == before | {"new": [4, 7]}
    builder._place_gene(10, None)
    builder._accept_classes()
    builder._place_gene(10, 1)
    assert list(builder.merged) == ["high", "new"]


def _colours(chart):
    scale = chart.to_dict()["vconcat"][0]["layer"][0]["encoding"]["color"]["scale"]
    return dict(zip(scale["domain"], scale["range"], strict=True))


@pytest.mark.parametrize("by", ["class", "profile"])
def test_the_survival_code_draws_curves_in_the_builders_colours(builder, scores, by):
    # Not in the alphabet's order, with a class that has no sample, and with a named rest.
    builder.view, builder.by, builder.rest = "survival", by, "bulk"
    builder.merged = {"none": 1, "z": 8, "a": 4}
    setup, last = builder.code().rsplit("\n", 1)
    exec(setup, names := {"fit": scores})
    drawn = _colours(eval(last, names))
    assert drawn == {curve["name"]: curve["colour"] for curve in builder._panel["curves"]}


def test_a_class_has_one_colour_everywhere_and_no_annotation_has_it(builder, scores):
    builder.merged, builder.rest = {"none": 1, "z": 8, "a": 4}, "bulk"
    chips = {own["name"]: own["colour"] for own in builder._sheet["classes"] if own["samples"]}
    survival = poe.kaplan_meier(scores, builder.classes, "months", "dead")
    assert _colours(poe.plots.kaplan_meier(survival)) == chips
    strip, beside = strips_of(scores, [builder.classes, "dead"], scores.samples.index[::-1])
    assert {entry["label"]: entry["colour"] for entry in strip["legend"]} == chips
    assert builder._panel["tracks"][0]["colours"] == strip["colours"][::-1]
    assert [beside] == strips_of(scores, "dead", scores.samples.index[::-1])
    assert not set(chips.values()) & set(CATEGORIES)
    assert track(builder.classes == "z")["labels"][0] == "True"


def test_the_annotation_view_counts_the_classes_as_its_code_does(builder, scores):
    builder.view, builder.annotation, builder.merged = "annotation", "dead", {"z": 8, "none": 1}
    assert builder._panel["classCounts"] == [[1, 4], [0, 0], [4, 11]]
    setup, last = builder.code().rsplit("\n", 1)
    exec(setup, names := {"fit": scores})
    assert eval(last, names).counts.loc[["z", "other"]].to_numpy().tolist() == [[1, 4], [4, 11]]


def test_the_csv_can_be_read_without_the_widget(builder):
    assert builder._csv_text().splitlines()[0].endswith("all normal (5),SYM10↓ (4),SYM0↑ (8)")
    builder.view, builder.annotation = "annotation", "dead"
    assert builder._csv_text().splitlines()[0] == "profile,label,expected,samples,dead 0,dead 1"
