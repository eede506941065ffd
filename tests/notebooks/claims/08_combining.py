t_cell = merged.samples["lineage"] == "T"
values = merged.across("CD3G")
means = values.groupby(["study", t_cell], observed=True).mean()
assert (means["original"].unstack().diff(axis=1)[True] > 1).all()
assert means.loc[("golub", False), "original"] > means.loc[("chiaretti", True), "original"]
assert (means["combined"].xs(True, level=1) > 0.8).all()
assert (means["combined"].xs(False, level=1).abs() < 0.2).all()

assert min(mixing["original"], mixing["separate"]) > 0.95
assert mixing["perfect"] + 0.1 < mixing["z_score"] < mixing["combined"] < 0.9
assert {"TCL1A", "MPO"} <= set(merged.shared.index)

assert carried.loc["T cell", "T"] >= 8
assert carried.loc["T cell", ["B", "myeloid"]].sum() <= 2
assert called_over.iloc[0] >= 25
assert called_over.iloc[1] <= 3
assert merged.case_mix.loc["golub", "differs"]
assert "lineage" in merged.case_mix.loc["golub", "annotations"]
assert merged.shared["kept"].mean() < 0.5


def check_solutions():
    assert back.loc["T cell", "B"] + back.loc["other", "T"] <= 10
    before, after = cd79b["separate"], cd79b["combined"]
    assert before["chiaretti", "T"] < -0.5 < before["chiaretti", "B"]
    assert before["golub", "B"] > 0.5 > abs(before["golub", "T"])
    assert max(after["chiaretti", "T"], after["golub", "T"]) < -0.5
    assert everything.mixing()["combined"] > mixing["combined"]
