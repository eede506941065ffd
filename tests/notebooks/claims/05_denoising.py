table = confusion.to_numpy()
right = table[0, 0] + table[2, 2]
assert 0.86 < right / table[:, [0, 2]].sum() < 0.94
assert table[0, 2] + table[2, 0] < 0.002 * right
assert 0.34 < table[[0, 2], 1].sum() / table[[0, 2]].sum() < 0.46
assert (calibration["p_over"] - calibration["truly over"]).abs().max() < 0.06
assert np.allclose(by_hand, fit.denoised, atol=0.001)
assert 0.4 < errors.loc["all cells", "denoised"] / errors.loc["all cells", "measured"] < 0.6
assert errors.idxmin(axis=1).tolist() == ["denoised", "measured", "denoised"]
assert 0.18 < (lung_fit.censored == -1).to_numpy().mean() < 0.22
assert (lung_fit.poe.abs() > 0.5).to_numpy().mean() < 0.1
for marker in markers[-3:]:
    assert lung_fit.poe.loc[lung_fit.gene_id(marker), is_healthy].mean() > 0.9
assert np.allclose(ager["healthy lung is normal"], [0, -1], atol=0.1)


def check_solutions():
    assert shares.loc["NL", "healthy lung is normal"] < 0.01
    tumours = shares.drop("NL")
    assert (tumours["healthy lung is normal"] > 2 * tumours["largest group is normal"]).all()
    assert suspects.index[0] == "COID_001"
    assert suspects.iloc[0] > 3 * suspects.iloc[1]
    assert change < 0.02
    assert abs(stretch - 10) < 0.2
