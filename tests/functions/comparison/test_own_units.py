"""Models of y and of its transforms, predicted and compared in the units of y."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

from regfuncs import CellError, RegfuncsError, evaluate
from regfuncs.functions import TOOLS
from regfuncs.stats.selection.cross_validation import draw_splits

MODELS = ["y ~ x", "log(y) ~ x", "sqrt(y) ~ x"]
SCALES = [(np.positive, np.positive), (np.log, np.exp), (np.sqrt, np.square)]


@pytest.fixture
def table():
    rng = np.random.default_rng(1)
    x = rng.uniform(1, 3, 40)
    return pd.DataFrame({"x": x, "y": np.exp(1 + x + rng.normal(0, 0.15, 40)), "w": rng.uniform(1, 2, 40)})


def predicted(table, training, scale):
    x, (there, back) = sm.add_constant(table.x.to_numpy()), scale
    fit = sm.WLS(there(table.y.to_numpy())[training], x[training], table.w.to_numpy()[training]).fit()
    return back(fit.predict(x))


@pytest.mark.parametrize(
    ("response", "back"),
    [
        ("log(y)", np.exp),
        ("log10(y + 1)", lambda z: 10**z - 1),
        ("sqrt(y)", np.square),
        ("y^-1", np.reciprocal),
        ("I(100/y)", lambda z: 100 / z),
        ("y^2", np.sqrt),
        ("log(y/w)", np.exp),
    ],
)
def test_predictions_gain_columns_in_own_units(table, response, back):
    result = evaluate("REGPREDICT", f"{response} ~ x", table, pd.DataFrame({"x": [2.4]}))
    header, row, *_ = result.cells()
    assert header[6] == "Extrapolation" and header[7] in ("Predicted y", "Predicted I(y/w)")
    value, _, *limits = back(np.array(row[:6]))
    assert row[7:] == approx([value, *sorted(limits[:2]), *sorted(limits[2:])])
    assert "median" in result.notes[-1]


def test_limits_past_the_end_of_a_scale_are_not_folded_back(table):
    new = pd.DataFrame({"x": [-5.0, 3.0]})
    for response in ("sqrt(y)", "y^0.5"):
        assert evaluate("REGPREDICT", f"{response} ~ x", table, new).cells()[1][7:] == [0] * 5
    row = evaluate("REGPREDICT", "y^-1 ~ x", table, new).cells()[2]
    assert row[4] < 0 and row[10:] == [approx(1 / row[5]), CellError("#NUM!")]
    for response in ("abs(y)", "I((y - 20)^2)", "y"):
        assert len(evaluate("REGPREDICT", f"{response} ~ x", table, new).cells()[0]) == 7


def test_the_prediction_report_lists_each_rows_inputs(table):
    new = pd.DataFrame({"Name": ["a", "b"], "x": [2.0, np.nan]})
    [report] = TOOLS["predict"].run({"y": "y ~ x", "x": table, "new_x": new})
    assert [row[7:] for row in report.cells()[:3]] == [["Name", "x"], ["a", 2], ["b", ""]]
    [report] = TOOLS["predict"].run({"y": table.y, "x": table[["x", "w"]], "new_x": [[2, 1]]})
    assert [row[7:] for row in report.cells()] == [["x", "w"], [2, 1]]


def test_bic_of_a_logarithm_is_that_of_the_lognormal_likelihood(table):
    found = evaluate("BICCOMPARE", [*MODELS[:2], "log10(y) ~ x"], table).to_frame()
    plain, logged = (sm.OLS(y, sm.add_constant(table.x)).fit() for y in (table.y, np.log(table.y)))
    density = stats.lognorm(np.sqrt(logged.ssr / 40), scale=np.exp(logged.fittedvalues))
    assert list(found.Model) == [*MODELS[:2], "log10(y) ~ x"]
    assert list(found.BIC - found.BIC[0])[1:] == approx([2 * (plain.llf - density.logpdf(table.y).sum())] * 2)


def test_responses_that_have_no_common_scale_are_refused(table):
    table.loc[3, "y"] = 0
    for other, cause in [
        ("log(y)", "undefined"),
        ("sqrt(y)", "steep"),
        ("abs(y)", "turned back"),
        ("w", "different"),
    ]:
        with pytest.raises(RegfuncsError, match=cause):
            evaluate("BICCOMPARE", ["y ~ x", f"{other} ~ x"], table)


def test_cross_validation_scores_every_model_in_the_units_of_y(table):
    found = evaluate("CVCOMPARE", MODELS, table, splits=5, weights="w").to_frame()
    y, w = table.y.to_numpy(), table.w.to_numpy()
    for k, scale in enumerate(SCALES):
        scores = [
            1
            - ((y - predicted(table, fitted, scale)) ** 2 * w)[~fitted].sum()
            / ((y - np.average(y[~fitted], weights=w[~fitted])) ** 2 * w)[~fitted].sum()
            for fitted in next(draw_splits(40, 20, 5, 1))
        ]
        alone = [predicted(table, np.arange(40) != i, scale)[i] for i in range(40)]
        assert found["Mean R Square"][k] == approx(np.mean(scores))
        assert found.PRESS[k] == approx((y - alone) ** 2 @ w)


@pytest.mark.parametrize(("splits", "rows_a_year", "block"), [(1000, 1, 1), (4, 1, 5), (1000, 2, 2)])
def test_validation_in_time_order_never_sees_the_future(table, splits, rows_a_year, block):
    dated = table.assign(Year=1980 + np.arange(40) // rows_a_year)[::-1]
    found = evaluate("CVCOMPARE", MODELS, dated, splits=splits, weights="w", time_order=True).to_frame()
    y, w = table.y.to_numpy()[20:], table.w[20:]
    for k, scale in enumerate(SCALES):
        errors = abs(y - [predicted(table, slice(i - i % block), scale)[i] for i in range(20, 40)])
        squared, *others = np.average([errors**2, errors, errors / y], axis=1, weights=w)
        assert list(found.iloc[k, 1:]) == approx([np.sqrt(squared), *others])


def test_compare_models_makes_no_f_test_across_responses(table):
    arguments = {"y": [["y ~ x"], ["log(y) ~ x + w"]], "x": table, "time_order": True}
    tables = {one.name: one for one in TOOLS["compare"].run(arguments)}
    assert "F tests" not in tables and "RMSE" in tables["Cross-validation"].cells()[0]
    assert ["F Change", "", ""] in list(tables.values())[-1].cells()


def test_changes_are_compared_with_levels_in_own_units():
    y = 100 * np.exp(np.cumsum(np.random.default_rng(2).normal(0.01, 0.05, 41)))
    data = pd.DataFrame({"Year": np.arange(1980, 2021), "y": y})[::-1]
    models = ["y ~ 1", "diff(y) ~ 1", "diff(log(y)) ~ 1"]
    now, before = y[1:], y[:-1]
    responses = [now, now - before, np.log(now / before)]
    backs = [lambda z: z + 0 * before, lambda z: z + before, lambda z: np.exp(z) * before]

    bics = np.array([40 * np.log(z.var()) + np.log(40) for z in responses]) + [0, 0, 2 * np.log(now).sum()]
    assert list(evaluate("BICCOMPARE", models, data).to_frame()["BIC"]) == approx(bics, abs=1e-6)

    pairs = list(zip(responses, backs, strict=True))
    errors = [(now - back(np.append(0, np.cumsum(z) / np.arange(1, 41))[:-1]))[20:] for z, back in pairs]
    rmse = np.sqrt(np.mean(np.square(errors), axis=1))
    assert list(evaluate("CVCOMPARE", models, data, time_order=True).to_frame()["RMSE"]) == approx(rmse)
    assert evaluate("CVCOMPARE", models[2], data, time_order=True).to_frame()["RMSE"].min() == approx(rmse[2])
    press = [np.square(now - back((z.sum() - z) / 39)).sum() for z, back in pairs]
    assert list(evaluate("CVCOMPARE", models, data).to_frame()["PRESS"]) == approx(press)

    data.loc[10, "y"] = 0
    with pytest.raises(RegfuncsError, match="infinitely steep"):
        evaluate("BICCOMPARE", ["y ~ 1", "diff(sqrt(y)) ~ 1"], data)


@pytest.mark.parametrize("order", [1, -1])
def test_time_order_never_scores_one_response_against_another(table, order):
    with pytest.raises(RegfuncsError, match="cannot be turned back"):
        evaluate("CVCOMPARE", ["abs(y - 20) ~ x", "y ~ x"][::order], table, time_order=True)
