assert lung.expression.shape == (1543, 203)
for marker, tissue in {"KRT5": "SQ", "CHGA": "COID", "AGER": "NL"}.items():
    assert by_histology.loc[marker].idxmax() == tissue
    assert by_histology.loc[marker, tissue] > 0.85
assert found.table["symbol"].str.startswith("KRT").groupby(found.table["set"]).sum().max() >= 3
likeliest = classes.probabilities.to_numpy().argmax(axis=1) + 1
assert sum(profile in (14, 15, 17, 23) for profile in likeliest) > 0.9 * 203


def check_solutions():
    assert tp63.idxmax() == "SQ"
    assert esr1.mean()["ER+"] > esr1.mean()["ER-"] + 0.4
