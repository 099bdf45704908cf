"""REGFORECAST, against R's predict and statsmodels."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import signal, stats
from statsmodels.tsa.ar_model import AutoReg

from regfuncs import CellError, RegfuncsError, call, evaluate
from regfuncs.cli import main

SEASONAL = "log(Passengers) ~ trend() + month(Month)"
LAGGED = f"{SEASONAL} + lag(log(Passengers))"


def forecast(*arguments, **options):
    return evaluate("REGFORECAST", *arguments, **options)


def figures(*arguments, **options):
    return forecast(*arguments, **options).to_frame()[["Forecast", "Lower", "Upper"]].to_numpy(float)


def words(*arguments, **options):
    return " ".join(forecast(*arguments, **options).notes)


def autoregression(rng, count, *phi):
    return signal.lfilter([1], [1, *(-each for each in phi)], rng.normal(size=count + 100))[100:]


def monthly(y):
    return pd.DataFrame({"Date": pd.date_range("2010-01-01", periods=len(y), freq="MS"), "y": y})


def with_blank_rows(air):
    return pd.concat([air, pd.DataFrame({"Month": pd.date_range("1961-01-01", periods=12, freq="MS")})])


def test_forecasts_and_limits_are_those_of_r_in_own_units(air, r):
    assert figures(SEASONAL, air, 12) == approx(np.array(r["log"]))
    root = "sqrt(Passengers) ~ trend() + month(Month)"
    assert figures(root, air, 12, confidence=80) == approx(np.array(r["sqrt"]))
    assert figures(LAGGED, air, 1) == approx(np.array(r["lagged"]))
    assert "median" in words(SEASONAL, air, 12) and "median" not in words("Passengers ~ trend()", air, 12)


@pytest.mark.parametrize("model", [SEASONAL, LAGGED, "diff(log(Passengers), 12) ~ lag(Passengers, 2)"])
def test_blank_rows_and_any_order_of_rows_give_the_same_forecast(air, model):
    expected, longer = approx(figures(model, air, 12)), with_blank_rows(air)
    assert figures(model, air[::-1], 12) == expected
    assert figures(model, longer) == expected
    assert figures(model, longer.sample(frac=1, random_state=1)) == expected
    assert figures(model, longer[:150], 12) == expected
    assert len(figures(model, longer, 5)) == 5


def test_month_ends_stay_month_ends_and_a_formula_gets_serials(air):
    ends = air.assign(Month=air.Month + pd.offsets.MonthEnd(0))
    expected = pd.date_range("1961-01-31", periods=3, freq="ME")
    assert list(forecast(SEASONAL, ends, 3).to_frame().Period) == list(expected)
    cells = [
        ["Month", "Passengers"],
        *zip((ends.Month - pd.Timestamp("1899-12-30")).dt.days, ends.Passengers, strict=True),
    ]
    header, first, *_ = call("REGFORECAST", SEASONAL, cells, 3)
    assert (header, first[:2]) == (["Period", "Actual", "Forecast", "Lower", "Upper"], [22312, ""])


def test_weights_set_the_limits_or_are_asked_for(air, r):
    model, table = "Passengers ~ trend() + month(Month)", with_blank_rows(air).assign(w=1 / np.arange(1, 157))
    assert figures(model, table, weights="w") == approx(np.array(r["weighted"]))
    assert figures(model, table[:144], 1, weights="w", new_weights=1 / 145) == approx(
        np.array(r["weighted"][:1])
    )
    with pytest.raises(RegfuncsError, match="new_weights=W"):
        forecast(model, table[:144], 1, weights="w")


def test_weights_on_any_scale_give_the_same_limits_with_lags(air):
    table = with_blank_rows(air).assign(w=1 / np.arange(1, 157), v=1e6 / np.arange(1, 157))
    assert figures(LAGGED, table, weights="w") == approx(figures(LAGGED, table, weights="v"))


def test_a_holdout_is_scored_beside_the_naive_forecasts_and_the_future_uses_every_row(air, r):
    cells = forecast(SEASONAL, air, 12, "holdout=12").cells()
    assert np.array([row[2:] for row in cells[1:25]]) == approx(np.array(r["held_out"] + r["log"]))
    y = air.Passengers.to_numpy()
    assert [row[1] for row in cells[1:25]] == [*y[132:], *[""] * 12]
    errors = np.abs(y[132:] - [np.array(r["held_out"])[:, 0], y[120:132], np.full(12, y[131])])
    assert cells[26][:4] == ["Error", "Model", "Seasonal Naive", "Naive"]
    assert {row[0]: row[1:4] for row in cells[27:30]} == {
        "RMSE": approx(np.sqrt(np.mean(errors**2, axis=1))),
        "MAE": approx(errors.mean(axis=1)),
        "MAPE": approx((errors / y[132:]).mean(axis=1)),
    }
    assert "did better than the seasonal naive" in cells[31][0]
    assert "no better than the seasonal naive" in words("Passengers ~ trend()", air, holdout=12)


@pytest.mark.parametrize("is_chosen", [False, True])
def test_the_values_held_out_have_no_say_in_their_forecasts(air, is_chosen):
    spoilt = air.assign(Passengers=np.append(air.Passengers[:132], np.arange(1.0, 13) ** 3))
    first, second = (
        figures(*((one.Passengers, one.Month) if is_chosen else (LAGGED, one)), holdout=12)
        for one in (air, spoilt)
    )
    assert first == approx(second)
    assert "do not rely on them" in words(LAGGED, spoilt, holdout=12)


def test_mape_is_not_given_where_a_value_is_zero():
    cells = forecast("y ~ trend()", monthly([5.0, 3, 4, 2, 3, 1, 0, 1]), holdout=2).cells()
    assert next(row[1] for row in cells if row[0] == "MAPE") == CellError("#N/A")


def test_lags_feed_forward_as_in_statsmodels_with_limits_a_little_wider():
    y = autoregression(np.random.default_rng(1), 3000, 0.5, 0, 0.3) + np.arange(3000) / 100
    peer = AutoReg(y, [1, 3], trend="ct").fit().get_prediction(3000, 3019)
    value, lower, upper = figures("y ~ trend() + lag(y) + lag(y, 3)", pd.DataFrame({"y": y}), 20).T
    assert value == approx(peer.predicted_mean)
    ratio = (upper - lower) / np.diff(peer.conf_int()).ravel()  # It takes the coefficients as known.
    assert (ratio > 1).all() and (ratio < 1.02).all()


@pytest.mark.parametrize(("response", "lag"), [("y", 1), ("log(y)", 1), ("y", 4)])
def test_a_random_walk_has_the_textbook_limits(response, lag):
    z = 5 + np.cumsum(np.random.default_rng(2).normal(0.01, 0.05, 40))
    changes, steps = z[lag:] - z[:-lag], np.arange(12) // lag + 1
    centre, count = z[40 - lag + np.arange(12) % lag] + steps * changes.mean(), len(changes)
    margin = stats.t.ppf(0.975, count - 1) * changes.std(ddof=1) * np.sqrt(steps + steps**2 / count)
    expected = np.column_stack([centre, centre - margin, centre + margin])
    found = figures(f"diff({response}, {lag}) ~ 1", monthly(z if response == "y" else np.exp(z)), 12)
    assert (found if response == "y" else np.log(found)) == approx(expected)


def test_a_model_of_changes_agrees_with_the_same_model_of_levels():
    table = monthly(autoregression(np.random.default_rng(3), 80, 0.6, 0.2))
    levels = figures("y ~ lag(y) + lag(y, 2)", table, 10)
    assert figures("diff(y) ~ lag(y) + lag(diff(y))", table, 10) == approx(levels)


def test_limits_cover_their_share_of_simulated_futures():
    rng, held = np.random.default_rng(4), []
    for _ in range(300):
        y = autoregression(rng, 66, 0.8) + np.arange(66) / 10
        rows = forecast("y ~ trend() + lag(y)", pd.DataFrame({"y": y[:60]}), 6).cells()[1:7]
        held.append([row[3] < actual < row[4] for row, actual in zip(rows, y[60:], strict=True)])
    assert np.mean(held, axis=0) == approx([0.945] * 6, abs=0.035)


def test_values_and_dates_alone_get_a_model_that_can_be_typed(air):
    assert f"Model: {LAGGED}" in forecast(air.Passengers, air.Month, 12).notes
    expected = approx(figures(LAGGED, air, 12))
    assert figures(air.Passengers, air.Month, 12) == expected
    assert (
        figures(air.Passengers.to_numpy(), (air.Month - pd.Timestamp("1899-12-30")).dt.days.to_numpy(), 12)
        == expected
    )
    parts = pd.DataFrame({"Year": air.Month.dt.year, "Month": air.Month.dt.strftime("%b")})
    assert figures(air.Passengers, parts, 12) == expected


@pytest.mark.parametrize(
    ("step", "cycle", "term"),
    [
        ("QE", 4, "quarter(Date)"),
        ("D", 7, "weekday(Date)"),
        ("B", 5, "weekday(Date)"),
        ("W", 52.18, "sin("),
        ("h", 24, "sin("),
    ],
)
def test_the_season_follows_the_step_of_the_dates(step, cycle, term):
    t, dates = np.arange(206), pd.date_range("2001-01-01", periods=206, freq=step)
    truth = t / 10 + 5 * np.sin(2 * np.pi * t / cycle)
    y = truth[:200] + np.random.default_rng(5).normal(0, 0.1, 200)
    table = forecast(pd.Series(y, name="Net (k)"), dates[:200], 6)
    assert term in " ".join(table.notes) and list(table.to_frame().Period) == list(dates[200:])
    assert table.to_frame().Forecast.to_numpy() == approx(truth[200:], abs=0.25)


def test_a_wandering_series_is_modelled_by_its_changes():
    table = monthly(np.cumsum(np.random.default_rng(6).normal(size=120)))
    assert "Model: diff(y) ~" in words(table.y, table.Date, 6)


def test_plain_predictors_are_used_as_given():
    rng = np.random.default_rng(7)
    x, y = rng.normal(size=(30, 2)), rng.normal(size=27)
    expected = evaluate("REGPREDICT", y, x[:27], x[27:]).to_frame().iloc[:, [0, 4, 5]].to_numpy(float)
    assert figures(np.append(y, [np.nan] * 3), x) == approx(expected)
    line = np.polyval(np.polyfit(np.arange(1, 28), y, 1), [28, 29])
    assert figures(y, np.arange(1, 28), 2)[:, 0] == approx(line)
    assert figures(y[::-1], np.arange(27, 0, -1), 2)[:, 0] == approx(line)


def test_the_row_filter_picks_one_series_of_a_panel(air):
    panel = pd.concat(
        [air.assign(Passengers=air.Passengers[::-1].to_numpy(), Store="South"), air.assign(Store="North")]
    )
    assert figures(LAGGED, panel, 3, include="Store = North") == approx(figures(LAGGED, air, 3))
    with pytest.raises(RegfuncsError, match="one row for each period"):
        forecast(LAGGED, panel, 3)


def test_a_row_filter_can_set_where_the_forecast_starts(air):
    early = "include=Month < 1960-01-01"
    assert figures(LAGGED, air, 12, early) == approx(figures(LAGGED, air[:132], 12))
    assert "every value after Dec 1959" in words(LAGGED, air, 12, early)


def test_warnings_name_a_cure_that_works(air):
    assert 'too narrow and the first forecasts may be off. Add "lag(log(Passengers), 1)"' in words(
        SEASONAL, air, 12
    )
    assert "Warning" not in words(f"{SEASONAL} + lag(log(Passengers), 1)", air, 12)
    assert "seasonal pattern" in words("Passengers ~ trend()", air, 12)
    falling = monthly(30 - np.arange(24.0) + np.random.default_rng(8).normal(size=24))
    assert "below zero" in words("y ~ trend()", falling, 12) and "long reach" in words(
        "y ~ trend()", falling, 13
    )


@pytest.mark.parametrize(
    ("model", "options", "cause"),
    [
        (SEASONAL, "", 'add "horizon=12"'),
        ("Passengers ~ Price", "horizon=2", 'Jan 1961 needs the future value of "Price"'),
        ("Passengers ~ lag(Price)", "horizon=2", 'Feb 1961 needs the future value of "Price"'),
        ("Passengers ~ lag(Passengers, 12)", "horizon=3", 'Feb 1961 needs "Passengers" 12 periods before'),
        ("Passengers ~ trend() + Strike", "holdout=6", 'the effect of "Strike"'),
        ("log(Passengers/Price) ~ trend()", "horizon=2", "several columns"),
        ("abs(Passengers) ~ trend()", "horizon=2", "cannot be turned back"),
        ("I(1/Passengers) ~ trend()", "horizon=60", "undefined or too large"),
        (SEASONAL, "holdout=143", "Hold out fewer"),
        (SEASONAL, "holdout=135", "Hold out fewer"),
        (SEASONAL, "horizon=2; se_type=HC3", "is no option"),
    ],
)
def test_what_cannot_be_forecast_is_refused_with_its_cause(air, model, options, cause):
    table = air.assign(Price=np.arange(144) % 7 + 1, Strike=np.arange(144) == 141).drop(133)
    [[_, sentence]] = call("REGFORECAST", model, table, options or None)
    assert cause in sentence


def test_limits_that_slow_shocks_make_too_narrow_are_not_called_a_95_percent_chance(tmp_path, capsys):
    rng = np.random.default_rng(5)

    def warned(model, count, phi, horizon=12):
        series = (monthly(autoregression(rng, count, phi)) for _ in range(20))
        return sum("whether a shock fades" in words(model, data, horizon) for data in series)

    assert warned("y ~ trend() + lag(y)", 60, 0.9) >= 15 and warned("y ~ trend() + lag(y)", 30, 0.9) >= 15
    assert not warned("y ~ trend() + lag(y)", 60, 0.9, horizon=1)
    assert not warned("y ~ trend() + lag(y)", 120, 0.4)
    assert not warned("diff(log(y + 100)) ~ lag(diff(log(y + 100)))", 30, 1)
    monthly(autoregression(rng, 40, 1)).to_csv(file := tmp_path / "walk.csv", index=False)
    for model, is_sure in [("y ~ trend() + lag(y)", False), ("y ~ trend()", False), ("diff(y) ~ 1", True)]:
        assert not main(["forecast", str(file), "--model", model, "--horizon", "12"])
        assert ("95% chance" in " ".join(capsys.readouterr().out.split())) == is_sure


@pytest.mark.parametrize("late", [0.0, -5.0])
def test_a_held_out_value_with_no_logarithm_has_no_say_in_the_test(air, late):
    y = air.Passengers.mask(air.index == 140, late)
    expected = figures(air.Passengers, air.Month, 3, holdout=12)[:12]
    assert figures(y, air.Month, 3, holdout=12)[:12] == approx(expected)
    notes = words(y, air.Month, 3, holdout=12)
    assert f"The test was of {LAGGED}" in notes and "median" not in notes
    unlogged = "Passengers ~ trend() + month(Month) + lag(Passengers)"
    assert figures(y, air.Month, 3, holdout=12)[12:] == approx(figures(unlogged, air.assign(Passengers=y), 3))


@pytest.mark.parametrize(
    ("terms", "first"),
    [("sin(2*pi*trend()/12)", "Seasonal Naive"), ("Season", "Seasonal Naive"), ("Strike", "Naive")],
)
def test_the_seasonal_naive_forecast_comes_first_only_for_a_model_with_a_season(air, terms, first):
    air["Season"] = np.where(air.Month.dt.month.isin([6, 7, 8]), "High", "Low")
    air["Strike"] = np.where(air.index % 17, "No", "Yes")
    cells = call("REGFORECAST", f"Passengers ~ trend() + {terms}", air, None, "holdout=2")
    assert cells[4][:3] == ["Error", "Model", first]


def test_it_says_when_no_season_could_be_looked_for(air):
    def said(count, **options):
        return words(air.Passengers[:count], air.Month[:count], 3, **options)

    assert "takes 24 values" in said(18) and "The test leaves" not in said(18, holdout=2)
    assert "Hold out at most 6." in said(30, holdout=12)
    assert "month(Month)" in said(30, holdout=6) and "look" not in said(30, holdout=6)


def test_uneven_dates_are_refused_with_a_cure_that_works():
    days = 45000.0 + np.cumsum(np.random.default_rng(1).integers(2, 20, 30))
    y = pd.Series(np.append(2 * days[:-2], [np.nan] * 2), name="y")
    dates = pd.Series(days, name="Date")
    with pytest.raises(RegfuncsError, match="not evenly spaced.*a row for each one to forecast"):
        forecast(y[:-2], dates[:-2], 2)
    assert figures(y, dates)[:, 0] == approx(2 * days[-2:])


def test_a_term_made_of_the_value_to_forecast_is_refused(air):
    with pytest.raises(RegfuncsError, match="same period's"):
        forecast("Passengers ~ diff(Passengers)", air, 2)
    assert len(figures("Passengers ~ lag(diff(Passengers))", air, 2)) == 2


def test_the_mean_is_called_higher_only_where_it_is(air):
    for response in ("log(Passengers + 1)", "sqrt(Passengers)", "diff(log(Passengers))"):
        assert "somewhat higher" in words(f"{response} ~ trend()", air, 1)
    assert "somewhat higher" not in words("log(1000 - Passengers) ~ trend()", air, 1)
