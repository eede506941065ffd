import numpy as np

assert worked["p_over"].iloc[0] < 0.3
assert worked["p_over"].iloc[-1] > 0.85
curves = poe.gene_fit(fit, "SFN").curves
drawn = np.interp(worked["value"], curves["value"], curves["poe"])
assert abs(drawn - worked["p_over"]).max() < 0.01
first_try = poe.try_mixture(fit, lab.gene, **lab.parameters)
assert first_try.log_likelihood < first_try.fitted_log_likelihood - 100
shares = calls("SFN").div(calls("SFN").sum(axis=1), axis=0)
assert shares.loc["under", "COID"] > 0.9
assert shares.loc["over", "SQ"] > 0.5


def check_solutions():
    assert narrow.under + narrow.over > 1.5 * (fitted.under + fitted.over)
    assert short.log_likelihood < short.fitted_log_likelihood - 10
    assert 0.64 < on_floor < 0.7
    over = calls("KRT5").loc["over"] / calls("KRT5").sum()
    assert over["SQ"] > 0.9
    assert 0.06 < over["AD"] < 0.15
