for read_back in (study, from_anndata):
    assert np.array_equal(read_back.expression, breast.expression)
    assert read_back.genes["symbol"].tolist() == breast.genes["symbol"].tolist()
assert study.samples["er status"].tolist() == breast.samples["er_status"].tolist()
assert "unlogged intensities" in repr(fit)
assert (fit.censored == -1).equals(study.expression == 10)
esr1 = fit.expression.loc[fit.gene_id("ESR1")].groupby(study.samples["er status"], observed=True)
assert esr1.median()["ER+"] > esr1.median()["ER-"] + 1

assert depth.max() > 3 * depth.min()
assert sequenced.samples["lineage"].tolist() == sheet["lineage"].tolist()
assert count_fit.diagnostics.verdict.startswith("Settled"), count_fit
assert "01005" in complaint

assert again.poe.equals(fit.poe)
assert np.allclose(
    pd.read_excel(folder / "results.xlsx", index_col=0)[fit.poe.columns], fit.poe, atol=1e-4
)


def check_solutions():
    assert over_by_status["ER+"] > 0.7
    assert over_by_status["ER-"] < 0.2
    assert turned.expression.shape == (1198, 49)
    strongest = linked.nlargest(5, "explained")
    assert (strongest["q"] < 0.02).all()
    assert (strongest["group"] == "T").all()
