import gc
import weakref

import pytest

import poe_nb as poe


@pytest.fixture
def fit():
    return poe.simulate(genes=3, samples=40, seed=0).truth


def test_its_code_gives_its_table(fit):
    lab = poe.MixtureLab(fit, "gene2", sigma=0.9)
    lab.pi_over = 0.4
    names = {"fit": fit}
    exec(lab.code(), names)
    assert (names["trial"].parameters.sigma, names["trial"].parameters.pi_over) == (0.9, 0.4)
    assert names["trial"].curves.set_index("value").equals(lab.table())
    assert lab._repr_mimebundle_()[0]["image/png"].startswith(b"\x89PNG")


def test_another_gene_starts_from_its_fit_and_bad_values_change_nothing(fit):
    fit.genes.loc["gene3", "sigma"] = float("nan")
    lab = poe.MixtureLab(fit, "gene1", mu=0)
    lab.gene = "gene2"
    with pytest.raises(ValueError, match="less than 1"):
        lab.pi_over = 1
    with pytest.raises(ValueError, match="no fitted mixture"):
        lab.gene = "gene3"
    assert lab.parameters == fit.genes.loc["gene2", list(lab.parameters)].to_dict()


def test_closing_lets_go_of_the_fit():
    fit = poe.simulate(genes=3, samples=40, seed=0).truth
    lab, alive = poe.MixtureLab(fit), weakref.ref(fit)
    del fit
    lab.close()
    gc.collect()
    assert alive() is None
