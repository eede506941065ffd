# The hand calculations, against the prose and against the kit's own functions.
tiny = poe.Scores(under, over, over - under, under[[]], under.T[[]])
assert np.allclose(follows[:3], [0.6561, 0.512, 0])
assert np.allclose(np.exp(poe.pattern_log_probability(tiny, [-1, 0, 0, 1])), follows, atol=1e-5)
assert np.isclose(np.exp(poe.set_agreement(tiny, ["A", "B"]).log_q), pairs["q"].iloc[0], atol=1e-4)
assert pairs["q"].round(2).tolist() == [0.36, 0, 0.82]
assert pairs["kappa"].idxmax() == "A and B"
assert abs(pairs.loc["D and E", "kappa"]) < 0.05

assert (found.sets["under"] < 0.02).all()
assert (found.sets["over"] > 0.05).all()
assert ((fit.censored.loc[found.table["gene"]] == -1).mean(axis=1) > 0.25).sum() >= 10


def set_with(*symbols):
    (number,) = {n for n, rows in found.table.groupby("set") if {*symbols} <= {*rows["symbol"]}}
    return number


def types_marked_by(number):
    return set(by_histology.columns[by_histology.iloc[number - 1] > 0.6])


assert types_marked_by(set_with("TP63", "KRT14")) == {"SQ"}
assert types_marked_by(set_with("CHGA", "INSM1")) == {"COID", "SCLC"}
normal_lung = set_with("TEK", "TIE1")
assert types_marked_by(normal_lung) == {"NL"}
assert not types_marked_by(set_with("MAGEA4"))
assert {"AD", "SQ"} <= set(fit.samples["histology"][found.patterns.loc[set_with("MAGEA4")] > 0.5])

(quiet_correlation, pair_correlation), (quiet_distance, pair_distance) = alike.to_numpy()
assert len(quiet) > 200
assert abs(quiet_correlation) < 0.1 < 0.6 < pair_correlation
assert 3 * quiet_distance < pair_distance


def check_solutions():
    assert round(q_of_three, 4) == 0.0002
    assert {"IGKC", "IGL", "IGHG3"} <= set(lacking.table["symbol"])
    assert list(lacking_by_histology.index[lacking_by_histology < -0.5]) == ["COID"]
    assert resemblance.idxmax() == normal_lung
