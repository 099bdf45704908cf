"""Clustered errors against statsmodels, on Grunfeld's firms: the ids, the degenerate cases and the words."""

import datetime

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from pytest import approx
from scipy.stats import t

import regfuncs
from regfuncs import RegfuncsError, call, evaluate
from regfuncs.functions import TOOLS

DATA = sm.datasets.grunfeld.load_pandas().data
MODEL = "invest ~ value + capital"
CODES = pd.factorize(DATA.firm)[0]
Y, X = DATA.invest, DATA[["value", "capital"]]


def peer(model=MODEL, data=DATA, by="firm", weights=1.0):
    groups = {"groups": pd.factorize(data[by])[0]}
    return smf.wls(model, data, weights=weights).fit(cov_type="cluster", cov_kwds=groups, use_t=True)


EXPECTED = peer()


def cells(data):
    return [list(data.columns), *data.astype(object).to_numpy().tolist()]


def texts(table):
    return " ".join(cell for row in table.cells() for cell in row if isinstance(cell, str))


@pytest.mark.parametrize("seed", range(12))
def test_errors_tests_and_limits_on_unbalanced_shuffled_panels(seed):
    rng = np.random.default_rng(seed)
    ids = rng.integers(0, rng.integers(4, 60), 150)
    data = pd.DataFrame({"g": ids * 7 - 50, "a": rng.normal(size=150) + ids, "b": rng.normal(size=150)})
    data["y"] = data.a + rng.normal(size=60)[ids] + rng.normal(size=150)
    weights = rng.uniform(0.2, 4, 150) if seed % 2 else None
    model = "y ~ a + b" + " - 1" * (seed % 3 == 0)
    fit, expected = (
        regfuncs.fit(model, data, weights=weights, cluster="g"),
        peer(model, data, "g", weights if seed % 2 else 1.0),
    )
    assert fit.covariance == approx(expected.cov_params().to_numpy(), 1e-9)
    assert fit.p_values == approx(expected.pvalues.to_numpy(), 1e-8, 0)
    assert fit.value("Upper", "b", 90) == approx(expected.conf_int(0.1)[1]["b"], 1e-9)
    assert [fit.value("F"), fit.value("P")] == approx([expected.fvalue, expected.f_pvalue], 1e-8, 0)
    assert fit.value("Clusters") == len(set(ids))


def test_predictions_terms_and_effects_use_them():
    fit, new = regfuncs.fit(MODEL, DATA, cluster="firm"), X[::50]
    limits = fit.predict(new).to_frame().iloc[:, 2:4].to_numpy(float)
    means = EXPECTED.get_prediction(new)  # Its own limits keep the residual df.
    assert limits.transpose() == approx(np.array(t.interval(0.95, 10, means.predicted_mean, means.se_mean)))
    assert list(fit.anova().to_frame()["P-value"][:2]) == approx(list(EXPECTED.pvalues[1:]), 1e-8, 0)
    assert fit.effects("capital").to_frame()["P-value"][0] == approx(EXPECTED.pvalues["capital"])


IDS = {
    "text": [f"Firm {code}" for code in CODES],
    "case": [["ab", "AB", "Ab", "aB", "acme", "ACME", "Acme", "x", "X", "north", "North"][c] for c in CODES],
    "long text": [str(10**19 + int(code)) for code in CODES],
    "long integers": [2**62 + int(code) for code in CODES],
    "16 digits": [float(10**15 + code) for code in CODES],
    "leading zeros": ["0" * code + "7" for code in CODES],
    "fractions": [1 + code * 2.0**-52 for code in CODES],
    "far apart": [float(code**9) for code in CODES],
    "dates": [datetime.datetime(2020, 1, 1, 0, 0, code) for code in CODES],
    "mixed": [float(code) if code % 4 else f"n{code}" for code in CODES],
}


@pytest.mark.parametrize("kind", IDS)
@pytest.mark.parametrize("form", [list, np.array, pd.Series, pd.Categorical, "column", "cells"])
def test_any_kind_of_id_keeps_its_clusters_apart(kind, form):
    ids, table = IDS[kind], DATA.assign(firm=IDS[kind])
    if form == "cells":
        found = [row[2] for row in call("REGCOEF", MODEL, cells(table), "cluster=Firm")[1:4]]
    elif form == "column":
        found = regfuncs.fit(MODEL, table, cluster="firm").stderr
    else:
        found = regfuncs.fit(Y.to_numpy(), X.to_numpy(), cluster=form(ids)).stderr
    assert found == approx(EXPECTED.bse.to_numpy())


def test_thousands_of_clusters_of_words():
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"g": [f"id{i // 3}" for i in range(9000)], "x": rng.normal(size=9000)})
    data["y"] = rng.normal(size=9000)
    fit = regfuncs.fit("y ~ .", data, cluster="g")
    assert fit.stderr == approx(peer("y ~ x", data, "g").bse.to_numpy())
    assert fit.notes == [
        'Standard errors are clustered by "g" (3,000 clusters), so t and robust F tests have 2,999 df.'
    ]


def test_the_cluster_column_is_a_predictor_only_where_it_is_asked_for():
    table = DATA.drop(columns="year").assign(firm=CODES)
    plain = regfuncs.fit(Y, table.drop(columns="invest"), cluster="firm")
    assert '"firm" names the clusters, so it is no predictor' in plain.notes[0]
    for fit in (plain, *(regfuncs.fit("invest ~ .", table, cluster=one) for one in ("firm", table.firm))):
        assert fit.stderr == approx(EXPECTED.bse.to_numpy())
    assert "Include that column in x" in call("REGCOEF", Y, X, "cluster=firm")[0][1]
    expected = peer("invest ~ value + year", by="year").bse.to_numpy()
    assert regfuncs.fit("invest ~ value + year", DATA, cluster="year").stderr == approx(expected)
    both = regfuncs.fit(Y, DATA[["value", "year"]], cluster=DATA.year)
    assert both.stderr == approx(expected) and "is a predictor as well" in both.notes[0]


def test_rows_without_an_id_or_a_weight_count_for_nothing():
    data = DATA.assign(firm=DATA.firm.where(DATA.index % 9 > 0), w=1.0 * (CODES != 3))
    fit = regfuncs.fit(MODEL, data, weights="w", cluster="firm")
    assert fit.stderr == approx(peer(data=data[data.w > 0].dropna()).bse.to_numpy())
    assert "23 rows were left out for having no cluster." in fit.notes and fit.value("Clusters") == 10


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"cluster": ["a"] * 220}, "in one cluster"),
        ({"cluster": "firm", "se_type": "HC3"}, "se_type for HC3"),
        ({"cluster": "firm", "se_type": "classical"}, "Remove one"),
        ({"se_type": "cluster"}, 'add "cluster=Firm"'),
        ({"cluster": "firm, year"}, "one column only"),
        ({"cluster": "firm year"}, "one column only"),
        ({"cluster": ["firm", "year"]}, "one column only"),
        ({"cluster": DATA[["firm", "year"]]}, "one column only"),
        ({"cluster": "frim"}, 'Did you mean "firm"'),
        ({"cluster": CODES[1:]}, "Select the same rows"),
        ({"cluster": 1e17 + CODES * 8.0}, "as text"),
        ({"cluster": 1e15 + CODES // 2 * 10.0}, "as text"),
        ({"cluster": np.where(CODES, CODES, -999)}, "looks like a code for missing values"),
        ({"cluster": DATA.firm.mask(DATA.firm.duplicated())}, "Fill in the cluster of every row"),
        ({"cluster": [regfuncs.CellError("#REF!"), *DATA.firm[1:]]}, "#REF!"),
    ],
)
def test_refusals(options, words):
    with pytest.raises(RegfuncsError, match=words) as refusal:
        regfuncs.fit(MODEL, DATA, **options)
    assert len(str(refusal.value)) <= 255


@pytest.mark.filterwarnings("ignore")
def test_fixed_effects_keep_their_figures_but_get_no_verdict():
    model = f"{MODEL} + firm"
    fit, expected = regfuncs.fit(model, DATA, cluster="firm"), peer(model)
    assert sorted(fit.stderr) == approx(sorted(expected.bse))
    assert list(fit.model.understated) == [name not in ("value", "capital") for name in fit.names]
    assert np.isnan(fit.value("F")) and "Ignore the errors" in " ".join(fit.notes)
    p_values = list(fit.anova().to_frame()["P-value"][:3])
    assert p_values == [
        approx(expected.pvalues["value"]),
        approx(expected.pvalues["capital"]),
        regfuncs.CellError("#NUM!"),
    ]


def test_errors_that_are_only_rounding_are_undefined():
    fit = regfuncs.fit("invest ~ firm", DATA, cluster="firm")
    assert np.isnan([fit.stderr, fit.p_values, *fit.covariance]).all()


def test_one_treated_cluster_is_not_called_significant():
    data = DATA.assign(treated=1.0 * (CODES == 1))
    assert peer(f"{MODEL} + treated", data).pvalues["treated"] < 0.001
    first, *_, overview = TOOLS["regress"].run({"y": f"{MODEL} + treated", "x": data, "cluster": "firm"})
    assert "there was no test of treated" in first.sidebar[1][1]
    finding = texts(overview).partition("Warnings")[0]
    assert finding.count("treated") == 1 and "treated cannot be tested" in finding
    assert 'Ignore the errors and P-values of "treated"' in texts(overview)


def test_more_coefficients_than_the_clusters_can_test():
    data = DATA.assign(pair=CODES % 2)
    fit = regfuncs.fit(MODEL, data, cluster="pair")
    assert fit.p_values == approx(peer(data=data, by="pair").pvalues.to_numpy())
    assert np.isnan(fit.value("F")) and "can test at most 1 coefficient at once" in fit.notes[-1]


def test_every_output_names_the_errors_and_warns_of_few_clusters():
    given = {"y": MODEL, "x": DATA, "cluster": "firm"}
    own = {"REGEFFECTS": {"predictor": "value"}, "REGPREDICT": {"new_x": X[:2]}}
    names = ["REGSTATS", "REGCOEF", "REGCOV", "REGANOVA", "REGCHECK", *own]
    first, *_, overview = TOOLS["regress"].run(given)
    for table in [first, overview, *(evaluate(name, **given, **own.get(name, {})) for name in names)]:
        assert 'clustered by "firm" (11 clusters)' in texts(table) and "only 11 clusters" in texts(table)
    paragraph = first.sidebar[1][1]
    assert f"robust F(2, 10) = {EXPECTED.fvalue:.2f}" in paragraph and "t(10)" in paragraph
    assert "clustered by firm (11 clusters, few" in paragraph
    assert "The clustered errors in use allow for that" in texts(overview)
    assert any(block.role == "warning" and "only 11" in block.rows[0][0] for block in overview.blocks)


@pytest.mark.parametrize(("offset", "weighted"), [(0, False), (2**20, False), (2**30, True)])
def test_long_data_keeps_13_digits_wherever_it_is_centred(offset, weighted):
    rng = np.random.default_rng(2)
    x, ids = rng.integers(-99, 99, (9000, 3)) / 8, rng.integers(0, 200, 9000)
    y, weights = x.sum(axis=1) + rng.integers(-99, 99, 9000), rng.uniform(1, 3, 9000) if weighted else None
    data = pd.DataFrame(x, columns=list("abc")).assign(y=y, firm=ids)
    expected = peer("y ~ a + b + c", data, weights=weights if weighted else 1.0).bse.to_numpy()
    assert regfuncs.fit(y + offset, x + offset, weights=weights, cluster=ids).stderr[1:] == approx(
        expected[1:], 1e-13, 0
    )
