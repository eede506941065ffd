import pickle
from base64 import b64decode
from io import BytesIO
from xml.etree import ElementTree

import altair as alt
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor
from scipy.stats import norm
from vl_convert import vegalite_to_svg

import poe_nb as poe
from poe_nb import plots
from poe_nb.widgets.colours import MISSING, PALETTES

from ..widgets.planted import HOSTILE, planted_scores
from ..widgets.platforms import MARKUP, planted_platforms

MIME_TYPE = "application/vnd.vegalite.v5+json"
UNDER, _, NORMAL, _, OVER = PALETTES["blue-red"]["light"]


def survival():
    """Group "a" has events at 1, 2 and 4, and is censored at 3 and 5."""
    return poe.kaplan_meier(
        planted_scores(), "group", np.arange(1, 21), [1, 1, 0, 1, 0] * 4, times=[0, 3, 10]
    )


def texts(chart):
    """The text of a chart as JupyterLab's version of Vega-Lite draws it."""
    svg = ElementTree.fromstring(vegalite_to_svg(chart.to_dict(), vl_version="5.20"))
    return [node.text for node in svg.iter("{http://www.w3.org/2000/svg}text")]


def tables(chart, *fields):
    found = map(pd.DataFrame, chart.to_dict()["datasets"].values())
    return [table for table in found if set(fields) <= set(table)]


def pictures(chart):
    urls = [table["url"][0] for table in tables(chart, "url")]
    return [
        np.asarray(Image.open(BytesIO(b64decode(u.split(",")[1]))).convert("RGB")) for u in urls
    ]


def share(picture, colour):
    return (np.abs(picture.astype(int) - ImageColor.getrgb(colour)).max(axis=2) < 8).mean()


@pytest.mark.parametrize(
    "draw",
    [
        lambda s: plots.clustered(s, ["g0", "g1", *HOSTILE], tracks=[HOSTILE[0], "age"]),
        lambda s: plots.scales(s, ["g0", *HOSTILE]),
        lambda s: plots.denoised(s, HOSTILE[0]),
        lambda s: plots.mining(s, poe.mine(s, 0, 0.25, 1)),
        lambda s: plots.profiles(s, ["g0", HOSTILE[2]]),
        lambda s: plots.density(s, HOSTILE[2], by=HOSTILE[0]),
        lambda s: plots.kaplan_meier(poe.kaplan_meier(s, HOSTILE[0], "age", [1] * 20)),
        lambda s: plots.platforms(planted_platforms()),
        lambda s: plots.platforms(planted_platforms(), "g0", before="separate", by="group"),
    ],
)
def test_labels_are_drawn_as_text(draw):
    assert any(text and MARKUP[:14] in text for text in texts(draw(planted_scores())))


def test_probability_scale_shows_the_planted_blocks():
    picture = pictures(plots.scales(planted_scores()))[1]
    shares = [share(picture, colour) for colour in (OVER, UNDER, MISSING, NORMAL)]
    assert shares == pytest.approx(np.array([25, 25, 10, 740]) / 800)


def test_tracks_stand_over_their_own_samples():
    chart = plots.scales(planted_scores(), tracks="group")
    runs, picture = tables(chart, "label", "left")[0], pictures(chart)[1]
    over = (picture == ImageColor.getrgb(OVER)).all(axis=2).any(axis=0).reshape(20, -1).all(axis=1)
    groups = np.repeat(runs["label"].to_numpy(), runs["right"] - runs["left"])
    assert (over == (groups == "a")).all()


def test_a_genome_wide_chart_is_small_and_has_no_row_limit():
    assert len(plots.scales(planted_scores(20_000, 100)).to_json()) < 1_000_000
    many = plots.density(planted_scores(40, 5002), "g0")
    assert len(tables(many, "sample")[0]) == 5002


def test_clustered_takes_a_bare_array():
    assert "30 samples" not in texts(plots.clustered(np.random.default_rng(0).normal(size=(9, 30))))


def test_profiles_keep_the_commonest_in_order():
    counts = tables(plots.profiles(planted_scores(), ["g0", "g10"], most=3), "expected")[0]
    assert counts[["profile", "expected"]].to_numpy().tolist() == [[4, 5], [5, 10], [8, 5]]


@settings(derandomize=True, max_examples=5, deadline=None)
@given(st.floats(0.3, 2), st.floats(0.01, 0.4), st.floats(3, 12))
def test_mixture_draws_the_weighted_densities(sigma, pi_over, kappa):
    chart = plots.mixture(sigma=sigma, pi_under=0.1, pi_over=pi_over, kappa_over=kappa)
    curves = dict(iter(tables(chart, "state")[0].groupby("state")))
    normal = (0.9 - pi_over) * norm.pdf(curves["normal"]["value"], 0, sigma)
    assert curves["normal"]["density"].to_numpy() == pytest.approx(normal, abs=1e-5)
    area = np.trapezoid(curves["over"]["density"], curves["over"]["value"])
    assert area == pytest.approx(pi_over, abs=1e-4)


def test_trace_shows_the_draws(real_fit):
    fit = real_fit("lung")
    row = fit.genes.index.get_loc(fit.gene_id("KRT5"))
    for chart, draws in (
        (plots.trace(fit, "KRT5"), fit.draws["mu"][..., row]),
        (plots.trace(fit), fit.draws["theta_mu"]),
    ):
        drawn = tables(chart, "draw")[0].pivot(index="chain", columns="draw", values="value")
        assert drawn.to_numpy() == pytest.approx(draws, abs=1e-5)
    assert {"under", "normal", "over", "SQ"} <= set(
        texts(plots.density(fit, "KRT5", by="histology"))
    )


def test_kaplan_meier_writes_the_numbers_at_risk():
    chart = plots.kaplan_meier(survival(), intervals=True)
    assert tables(chart, "row")[0]["at_risk"].tolist() == [5, 3, 0, 15, 15, 11]
    assert any(text.startswith("Log-rank p") for text in texts(chart) if text)


def test_a_changed_chart_still_draws_offline_and_changes_no_setting(tmp_path):
    def settings_now():
        registries = alt.renderers, alt.data_transformers, alt.theme
        return [(registry.active, dict(registry.options)) for registry in registries]

    before, chart = settings_now(), plots.mixture()
    rule = alt.Chart().mark_rule().encode(x=alt.datum(2))
    changed = (chart.properties(title="Mine") + rule).interactive() | plots.kaplan_meier(survival())
    for shown in (changed, pickle.loads(pickle.dumps(chart)), plots.offline(alt.vconcat(chart))):
        bundle, _ = shown.configure_axis(labelFontSize=9)._repr_mimebundle_()
        assert set(bundle) == {MIME_TYPE, "image/png", "text/plain"}
    assert isinstance(changed, alt.HConcatChart)
    changed.save(tmp_path / "chart.svg")
    assert ">Mine<" in (tmp_path / "chart.svg").read_text("utf-8")
    assert settings_now() == before
    assert "text/html" in rule._repr_mimebundle_()


def test_charts_side_by_side_keep_their_own_legends():
    both = plots.clustered(planted_scores(), tracks=["group", "age"]) & (
        plots.mixture() | plots.kaplan_meier(survival())
    )
    assert {"group", "age", "Class", "Group"} <= set(texts(both))


def test_matrices_can_be_concatenated_by_altair_itself():
    both = alt.vconcat(plots.clustered(planted_scores()), plots.kaplan_meier(survival()))
    assert {"group", "Group"} <= set(texts(both))


@pytest.mark.parametrize(("background", "ink"), [("white", "black"), ("#333", "white")])
def test_numbers_at_risk_stand_out_from_the_background(background, ink):
    chart = plots.kaplan_meier(survival()).properties(background=background)
    svg = ElementTree.fromstring(vegalite_to_svg(chart.to_dict(), vl_version="5.20"))
    assert [node.get("fill") for node in svg.iter() if node.text == "11"] == [ink]


def test_a_renderer_that_the_user_chose_is_used():
    with alt.renderers.enable("json"):
        assert "application/json" in plots.mixture()._repr_mimebundle_()[0]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda s: plots.scales(s.poe), "poe.fit"),
        (lambda s: plots.clustered(s, []), "`genes` is empty"),
        (lambda s: plots.clustered(s, palette="pink"), "`palette`"),
        (lambda s: plots.denoised(s, tracks="colour"), "no annotation 'colour'"),
        (lambda s: plots.mining(s, 0.05), "poe.mine"),
        (lambda s: plots.mining(s, poe.mine(planted_scores(40, 40), 0, 0.25)), "another fit"),
        (lambda s: plots.mixture(pi_under=0.6, pi_over=0.6), "sum below 1"),
        (plots.trace, "has chains"),
        (plots.platforms, "poe.combine"),
        (plots.kaplan_meier, "poe.kaplan_meier"),
    ],
)
def test_bad_input_says_what_to_do(draw, message):
    with pytest.raises((TypeError, ValueError), match=message):
        draw(planted_scores())
