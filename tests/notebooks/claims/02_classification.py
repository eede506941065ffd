by_ward, by_average = (pd.crosstab(cut, diagnosis) for cut in (ward, average))
assert values.shape == (916, 73)
assert by_ward.loc[by_ward["NL"].idxmax()].sum() == by_ward["NL"].max() == 5
assert (by_ward["SQ"].max(), by_ward["SQ"].sum()) == (12, 13)
assert by_ward["AD"].max() > 30
assert 0.8 < spread.min() < 1
assert 0.4 < share_twofold["NL"] < 0.5
assert beyond_two["calmest"] < 4
assert beyond_two["wildest"] > 30
assert by_average["SQ"].max() == 12
assert (by_average["AD"] > 10).sum() == 2
assert by_average.loc[by_average["NL"].idxmax(), "AD"] > 10
two = fcluster(poe.cluster(poe.centred(noise.loc[chosen]).T).linkage, 2, "maxclust")
assert pd.crosstab(two, first_half).max(axis=1).sum() > 0.85 * 73


def check_solutions():
    assert (branches[["FL", "CLL"]] > 0).sum().eq(1).all()
    assert (branches["DLBCL"] > 5).sum() == 2
    assert within > between + 0.4
