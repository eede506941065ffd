import gc
import weakref

import numpy as np
import pandas as pd
import pytest
import traitlets

import poe_nb as poe

from .planted import planted_scores

OVER, UNDER = [f"g{gene}" for gene in range(5)], [f"g{gene}" for gene in range(10, 15)]


def sets_of(plot):
    return [sorted(plot.found.genes(number)) for number in plot.found.sets.index]


def test_it_opens_on_the_talks_example_and_follows_its_traits(real_fit):
    fit = real_fit("lung")
    plot, seen = poe.MiningPlot(fit), []
    pd.testing.assert_frame_equal(plot.table(), poe.mine(fit, 0.05, 0.15, 4).table)
    assert plot.gene == plot.found.genes(1)[0]
    plot.observe(seen.append, "found")
    plot._move({"under": 0.3, "over": 0, "agreement": 0.5})
    assert len(seen) == 1
    pd.testing.assert_frame_equal(plot.table(), poe.mine(fit, 0.3, 0, agreement=0.5).table)


def test_choices_survive_sliders_and_the_code_repeats_them(real_fit):
    fit = real_fit("lung")
    plot = poe.MiningPlot(fit, gene="CHGA", genes=["KRT5", "CHGA"], shared_order=True)
    kept, unwanted = plot.found.genes(2), plot.found.genes(3)
    plot.drop(3)
    plot.pin(2)
    plot.reseed("KRT5")
    plot.over = 0.12
    assert plot.found.genes(1) == kept
    assert plot.found.genes(2)[0] == fit.gene_id("KRT5")
    assert unwanted[0] not in plot.table()["gene"].tolist()
    setup, call = plot.code().split("poe.draw_sets")
    names = {"fit": fit}
    exec(f"{setup}picture = poe.draw_sets{call}", names)
    pd.testing.assert_frame_equal(names["found"].table, plot.table())
    assert np.array_equal(names["picture"], plot.picture())
    assert names["chosen"] == [fit.gene_id("KRT5"), names["shown"].gene]


def test_reseeding_replaces_the_genes_own_set_even_if_pinned():
    plot = poe.MiningPlot(planted_scores(), sets=2, pinned=[pd.Index(["SYM0", "SYM1"])])
    assert plot.pinned == [["g0", "g1"]]
    plot.reseed("g1")
    assert (plot.pinned, plot.seeds, sets_of(plot)) == ([], ["g1"], [OVER, UNDER])
    plot.release(1)
    assert plot.seeds == []


def test_a_setting_that_cannot_be_mined_changes_nothing():
    plot = poe.MiningPlot(planted_scores(), under=0.9, over=0.1, seeds="g0")
    found = plot.found
    for name, value, message in [
        ("over", 0.5, "add up"),
        ("sets", 0, "at least 1"),
        ("pinned", [["g0"]], "one set only"),
        ("among", ["nothing"], "Nothing in"),
    ]:
        with pytest.raises(ValueError, match=message):
            setattr(plot, name, value)
    assert (plot.over, plot.sets, plot.pinned, plot.among) == (0.1, 4, [], [])
    assert plot.found is found
    plot._move({"under": 0.1, "over": 0.9})
    assert plot.found.settings["over"] == 0.9


def test_the_map_counts_the_coherent_genes_that_may_be_searched():
    scores = planted_scores()
    assert poe.Miner(scores).map().to_numpy().tolist() == [[0, 0.25, 5, "g0"], [0.25, 0, 5, "g10"]]
    plot = poe.MiningPlot(scores, among=UNDER[:4])
    assert plot._map["places"] == {"under": [0.25], "over": [0], "genes": [4], "gene": [10]}
    assert sets_of(plot) == [UNDER[:4]]


def test_without_sets_or_text_ids_there_is_still_a_picture():
    scores = planted_scores()
    tables = scores.p_under, scores.p_over, scores.expression, scores.genes
    numbered = poe.Scores(*(table.reset_index(drop=True) for table in tables), scores.samples)
    plot = poe.MiningPlot(numbered, among=[30], genes=[3])
    assert plot.table().empty
    assert "image/png" in plot._repr_mimebundle_()[0]
    plot.set_state({"gene": 12})
    plot.reseed(plot.gene)
    assert sets_of(plot) == [[12]]


def test_it_links_to_a_gene_view_and_closing_frees_the_fit():
    scores = planted_scores()
    plot, view = poe.MiningPlot(scores), poe.GeneView(scores)
    traitlets.link((plot, "gene"), (view, "gene"))
    view.gene = "SYM13"
    assert plot.gene == "g13"
    held = weakref.ref(scores)
    del scores
    plot.close()
    view.close()
    gc.collect()
    assert held() is None


def test_sets_are_not_drawn_on_another_fit():
    found = poe.mine(poe.simulate(100, 30).truth)
    with pytest.raises(ValueError, match="another fit"):
        poe.draw_sets(poe.simulate(9, 30).truth, found)
