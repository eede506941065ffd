assert newcomers.shape[1] == 12
assert profiles.states.loc[[1, 14, 23, 27]].to_numpy().tolist() == [
    [-1, -1, -1],
    [0, 0, 0],
    [1, 0, 0],
    [1, 1, 1],
]
assert profiles.table["samples"].nlargest(4).sum() > 0.9 * len(fit.samples)
assert builder.classes.tolist() == classifier.apply(fit).labels.tolist()

named = {"AD": "adenocarcinoma", "SQ": "squamous", "NL": "normal lung"}
diagnosis = lung.samples["histology"].astype(str).map(named).fillna("neuroendocrine")
pairs = pd.DataFrame({"given": builder.classes.astype(str), "true": diagnosis}).dropna()
wrong = pairs[pairs["given"] != pairs["true"]]
assert len(wrong) < len(pairs) / 5
assert wrong.value_counts().idxmax() == ("squamous", "adenocarcinoma")
assert (verdicts["class"].astype(str) == diagnosis[verdicts.index]).sum() >= 9

assert len(outcome) == 88
assert len(candidates) > 200
assert honest.log_rank.p > 0.05
assert typical.log_rank.p < 0.05
same_patients, other_patients = (p_values < 0.05).sum()
assert same_patients >= 10
assert other_patients <= 4


def check_solutions():
    assert abs(by_hand - profiles.probabilities.loc["AD_001", 23]) < 1e-5
    assert verdicts.loc[carcinoid.columns[0], "class"] == "neuroendocrine"
    assert guess["class"].item() != "neuroendocrine"
    assert guess["missing"].item() == 1
    assert hazards["q"].iloc[0] > 3 * hazards["p"].iloc[0]
