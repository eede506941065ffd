assert abs(values.loc["50%", "stanford"]) < 0.5
assert 0.4 < merged.shared["kept"].mean() < 0.6
assert mixing["original"] > 0.99
assert [round(mixing[scale], 1) for scale in ("combined", "perfect")] == [0.6, 0.4]
assert abs(mixing["combined"] - mixing["z_score"]) < 0.08

assert (shares[["harvard", "michigan"]] > 0.05).all(axis=None)
assert (shares["stanford"] > 0.05).any()

followed = merged.samples.dropna(subset=["survival_months", "dead"])
assert len(followed) == 233
assert (followed["histology"] == "AD").all()
assert by_study.log_rank.p < 0.01
five_years = by_study.curves.query("time <= 60").groupby("group", observed=True)["survival"].min()
assert five_years.idxmax() == "michigan"
early = (followed["stage"].dropna() == 1).groupby(followed["study"], observed=True).mean()
assert early.idxmax() == "michigan"

assert len(hazards) == 4
assert hazards.loc[lead, "hazard_ratio"] < 0.5
assert 0.02 < hazards.loc[lead, "q"] < 0.1
assert (each["hazard_ratio"] < 1).all()
assert each.loc[("michigan", lead), "high"] < 1 < each.loc[("harvard", lead), "high"]


def check_solutions():
    assert by_stage.log_rank.p < 1e-6
    assert adjusted["hazard_ratio"].item() < 1
    assert adjusted["p"].item() > hazards.loc[lead, "p"]
    assert pooled.log_rank.p < 0.01
    assert pd.isna(stratified.log_rank.p)
