assert far_off["each gene alone"] > 0.1
assert far_off["all genes together"] < 0.02
assert np.log(sigmas["all genes together"]).std() < np.log(sigmas["true σ"]).std()
assert chains["low cluster"]["mu"].max() + 2 < chains["high cluster"]["mu"].min()
assert over_in_men["pi_over"] > 0.5
assert chains["high cluster"]["pi_under"].iloc[200:].mean() > 0.25
medians = fit.poe.loc[fit.gene_id("RPS4Y1")].groupby(study.samples["sex"], observed=True).median()
assert medians["F"] < -0.9
assert abs(medians["M"]) < 0.2
assert invented.loc["shorter κ, in σ", "no limit"] < 2.5
assert invented.loc["share taken for abnormal"].idxmax() == "no limit"
assert not hasty.diagnostics.verdict.startswith("Settled")
assert fit.diagnostics.verdict.startswith("Settled")


def check_solutions():
    assert moved < 0.005
    assert by_sex["M"] > 0.9
    assert abs(by_sex["F"]) < 0.2
    learnt = small_fit.second_stage.loc[["theta_mu", "tau_mu"], "mean"]
    assert np.allclose(learnt, [7, 1.5], atol=0.2)
