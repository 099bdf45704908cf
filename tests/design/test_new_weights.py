import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from regfuncs import CellError, RegfuncsError, evaluate, fit
from tests.designs import cells, close

DATA = pd.DataFrame({"x": np.arange(1.0, 13), "y": [2, 5, 5, 9, 8, 14, 12, 19, 15, 24, 19, 27.0]})
DATA["w"] = 1 / DATA.x**2
NEW, NA = [["x"], [3], [20], [7]], CellError("#N/A")


def predicted(*more, new=NEW, **options):
    return evaluate("REGPREDICT", "y ~ x", cells(DATA), new, *more, weights="w", **options)


def upper(table):
    return list(table.to_frame()["Upper 95% Prediction"])


def peer(weights):
    model = sm.WLS(DATA.y, sm.add_constant(DATA.x), DATA.w).fit()
    return model.get_prediction([[1, 3], [1, 20], [1, 7]], weights=weights).conf_int(obs=True)[:, 1]


def test_without_weights_only_the_prediction_limits_are_missing():
    table = predicted()
    assert upper(table) == [NA] * 3 and np.isfinite(table.to_frame().iloc[:, :4].to_numpy(float)).all()
    assert 'labelled "w"' in table.notes[-1] and "new_weights=" in table.notes[-1]


def test_one_weight_serves_every_row():
    assert (
        upper(predicted("new_weights=0.25")) == upper(predicted(new_weights=0.25)) == close(peer([0.25] * 3))
    )


@pytest.mark.parametrize(
    "given", [[[1, 2, 4]], [["w"], [1], [2], [4]], np.array([1, 2, 4]), "1,2,4", "1 2 4"]
)
def test_a_list_may_come_in_any_shape(given):
    assert upper(predicted(new_weights=given)) == close(peer([1, 2, 4]))


def test_weights_stay_with_their_rows_past_gaps():
    found = upper(predicted(new=[["x", "w"], [3, None], [None, 9], [20, 2], [7, 0]]))
    assert found == [NA, NA, pytest.approx(peer([2] * 3)[1]), NA]


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ([1, 2], "has 2 weights"),
        ([1, 2, 3, 4], "has 4"),
        (-1, "negative"),
        ("v", "no column"),
        ("0,5", "one weight or"),
    ],
)
def test_bad_weights_are_refused(given, said):
    with pytest.raises(RegfuncsError, match=said):
        predicted(new_weights=given)


def test_weights_that_kept_a_predictors_name_are_not_taken_from_that_predictor():
    assert upper(fit(DATA.y, DATA.x, weights=1 / DATA.x**2).predict(DATA[["x"]][:2])) == [NA] * 2


@pytest.mark.parametrize("sd", [DATA.x.rename("sd"), DATA.x.to_frame("sd")])
def test_a_name_that_pandas_kept_through_arithmetic_is_no_label(sd):
    model, new = fit(DATA.y, DATA[["x"]], weights=1 / sd**2), pd.DataFrame({"x": [3, 20, 7], "sd": 15})
    assert upper(model.predict(new)) == [NA] * 3
    assert upper(model.predict(new, new_weights=1 / new.sd**2)) == close(peer([1 / 225] * 3))
    assert upper(fit("y ~ x", DATA, weights="w").predict(new.assign(w=2))) == close(peer([2] * 3))
