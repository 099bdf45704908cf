"""What CURVEFIT finds by itself, and what it refuses."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.optimize import curve_fit

from regfuncs import RegfuncsError, call, fit_curve

X = np.linspace(0, 10, 31)
DOSES = np.repeat([0, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100], 3)
# Each curve's x, its function, and parameters for units sx of x and sy of y.
NAMED = {
    "michaelis(x)": (DOSES, lambda x, a, b: a * x / (b + x), lambda sx, sy: [5 * sy, 2 * sx]),
    "logistic4(x)": (
        DOSES,
        lambda x, a, b, c, d: a + (b - a) / (1 + (x / c) ** -d),
        lambda sx, sy: [sy, 5 * sy, 0.7 * sx, -1.3],
    ),
    "growth(x)": (X, lambda x, a, b: a * np.exp(b * x), lambda sx, sy: [sy, 0.2 / sx]),
    "decay(x) + c": (
        X,
        lambda x, a, b, c: a * np.exp(-b * x) + c,
        lambda sx, sy: [-4 * sy, 0.5 / sx, 5 * sy],
    ),
    "power(x)": (X, lambda x, a, b: a * x**b, lambda sx, sy: [sy / sx**0.7, 0.7]),
    "gompertz(x)": (
        X,
        lambda x, a, b, c: a * np.exp(-np.exp(-b * (x - c))),
        lambda sx, sy: [5 * sy, 1 / sx, 4 * sx],
    ),
    "gaussian(x)": (
        X,
        lambda x, a, b, c: a * np.exp(-(((x - b) / c) ** 2) / 2),
        lambda sx, sy: [5 * sy, 7 * sx, sx],
    ),
}


def noisy(values, sd=0.05, seed=0):
    return values + np.random.default_rng(seed).normal(0, sd, len(values))


DECAY = pd.DataFrame({"Time": X, "Signal": noisy(4 * np.exp(-0.5 * X) + 1), "Temp": noisy(0 * X + 20, 1, 1)})


@pytest.mark.parametrize(("sx", "sy"), [(1, 1), (1e-9, 1e6), (1e7, 1e-12), (1e-30, 1e100)])
@pytest.mark.parametrize("curve", NAMED)
def test_named_curves_find_their_start_in_any_units(curve, sx, sy):
    x, function, parameters = NAMED[curve]
    y = noisy(function(x, *parameters(1, 1)))
    expected = function(x, *curve_fit(function, x, y, parameters(1, 1), xtol=1e-14, ftol=1e-14)[0])
    fit = fit_curve(f"y ~ {curve}", pd.DataFrame({"x": x * sx, "y": y * sy}))
    assert fit.fitted / sy == approx(expected, abs=1e-6)
    assert np.abs(fit.coef - parameters(sx, sy)) / fit.stderr == approx(0, abs=4)


@pytest.mark.parametrize("seed", range(8))
def test_a_search_gives_the_slowest_of_the_waves_that_fit(seed):
    speed, x = 1 + seed, X * 10.0 ** (seed - 4)
    fit = fit_curve(
        "y = a*sin(w*x + p) + c", pd.DataFrame({"x": x, "y": noisy(np.sin(speed * X + 1), seed=seed)})
    )
    assert abs(fit.coef[1]) * x[-1] / X[-1] == approx(speed, abs=0.05)


def test_named_curves_add_up():
    x = np.linspace(400, 700, 120)
    y = 3 * np.exp(-(((x - 480) / 12) ** 2) / 2) + 3 * np.exp(-(((x - 600) / 12) ** 2) / 2) + 0.5
    fit = fit_curve("y ~ gaussian(x) + gaussian(x) + Base", pd.DataFrame({"x": x, "y": y}))
    assert fit.names == ["Height", "Center", "SD", "Height_2", "Center_2", "SD_2", "Base"]
    assert sorted(fit.coef) == approx([0.5, 3, 3, 12, 12, 480, 600], 1e-10)
    assert "exact" in fit.notes[0]


@pytest.mark.parametrize(
    "start",
    [
        "a=3, b=1; c=0",
        "start=a=3, b=1",
        [["Name", "Value"], ["a", 3], ["b", 1], ["c", None], [None, None]],
        [["a", "b"], [3, 1]],
        [["a", "b", "c"], [3, 1, 0]],
        {"b": 1},
        pd.Series({"a": 3, "b": 1}),
    ],
)
def test_a_start_in_any_form_leads_to_the_fit(start):
    expected = curve_fit(lambda x, a, b, c: a * np.exp(-b * x) + c, X, DECAY["Signal"])[0]
    rows = call("CURVEFIT", "Signal = a*e^(-b*Time) + c", DECAY, start)
    assert [row[1] for row in rows[1:4]] == approx(expected, 1e-6)


def test_a_start_chooses_its_valley_and_a_better_one_is_pointed_out():
    y = noisy(5 * np.exp(-((X - 2) ** 2) * 2) + 2 * np.exp(-((X - 8) ** 2) * 2))
    fit = fit_curve("y ~ gaussian(x)", pd.DataFrame({"x": X, "y": y}), "Height=2, Center=8, SD=0.5")
    assert fit.coef[1] == approx(8, abs=0.1)
    assert "much closer fit" in fit.notes[0]


@pytest.mark.parametrize(
    ("curve", "start", "words"),
    [
        ("Signal = a*exp(-b*Time) + c*Tmep", None, 'Did you mean "Temp"'),
        ("Signal = a*exp(-b*Tim) + c*Temp", None, 'Did you mean "Time"'),
        ("Signal = a*exp(-b*Time) + `k`", None, 'no column "k"'),
        ("Signal = a*exp(-b*x)", None, "names no column"),
        ("Signal ~ decay(Hours)", None, 'no column "Hours"'),
        ("Signal = a*Time + 2b", None, "write *"),
        ("Signal = a*Signal + Time", None, "left of the curve only"),
        ("a*exp(-b*Time)", None, "which column it explains"),
        ("Signal = Time*Temp", None, "no parameter"),
        ("Signal = a*Time + __import__('os')", None, "nor a function"),
        ("Signal = a*b*Time", None, 'tell "a" and "b" apart'),
        ("Signal = a*exp(b - k*Time)", "a=1, b=1, k=1", 'tell "a" and "b" apart'),
        ("Signal = a + 0*b*Time", None, 'cannot determine "b"'),
        ("Signal = a*log(-Time - b^2)", None, "undefined"),
        ("Signal = a*Time", "z=1", 'start has "z"'),
        ("Signal = a*Time", "a=1,5,3", "must be a number"),
        ("Signal ~ michaelis(Time - 1)", None, "negative in row 1"),
    ],
)
def test_refusals_name_their_cause(curve, start, words):
    [[_, sentence]] = call("CURVEFIT", curve, DECAY, start)
    assert words in sentence and len(sentence) < 255


def test_a_name_like_a_label_is_a_parameter_if_it_is_numbered_or_has_a_start():
    assert fit_curve("Signal = Signal0*exp(-k*Time) + Tem", DECAY, "Tem=1").names == ["Signal0", "k", "Tem"]


@pytest.mark.parametrize(
    ("labels", "curve"),
    [("y x1 x2", "y = a*x1^b + c*x3"), ("y x B", "y = a*exp(-b*x)"), ("y A z", "y = a*A^k")],
)
def test_a_short_name_that_could_be_a_column_is_refused(labels, curve):
    with pytest.raises(RegfuncsError, match="column"):
        fit_curve(curve, DECAY.set_axis(labels.split(), axis=1))


@pytest.mark.parametrize(
    ("curve", "y"),
    [
        ("y ~ michaelis(x)", 2 * X),
        ("y ~ michaelis(x)", noisy(X**2)),
        ("y = a*(1 - exp(-b*x))", 2 * X),
        ("y ~ logistic4(x)", 1.0 * (X > 5.1)),
        ("y ~ gaussian(x)", np.exp(X / 3)),
    ],
)
def test_a_best_fit_that_lies_at_infinity_is_refused(curve, y):
    with pytest.raises(RegfuncsError, match="The data|did not converge"):
        fit_curve(curve, pd.DataFrame({"x": X, "y": y}))


def test_growth_over_years_fits_and_over_dates_says_what_to_write():
    y = noisy(np.exp(0.2 * X))
    rate = curve_fit(lambda x, a, b: a * np.exp(b * x), X, y)[0][1]
    assert fit_curve("y ~ growth(x)", pd.DataFrame({"x": X + 2000, "y": y})).coef[1] == approx(rate, 1e-6)
    table = pd.DataFrame({"x": X + 45000, "y": y})
    with pytest.raises(RegfuncsError, match=r"Write \(x - 45000\) in the place of x"):
        fit_curve("y ~ growth(x)", table)
    assert fit_curve("y ~ growth(x - 45000)", table).coef[1] == approx(rate, 1e-6)


def test_a_wrong_shape_gets_a_warning_and_a_right_one_none():
    assert "wrong shape" in fit_curve("Signal ~ decay(Time)", DECAY).notes[0]
    assert fit_curve("Signal ~ decay(Time) + c", DECAY).notes == []


def test_rows_with_gaps_keep_their_places():
    table = DECAY.assign(Signal=DECAY["Signal"].mask(X == 1))
    fit = fit_curve("Signal ~ decay(Time) + c", table)
    assert (fit.observations, np.flatnonzero(np.isnan(fit.fitted)).tolist()) == (30, [3])


@pytest.mark.parametrize(
    ("curve", "y", "name"),
    [
        ("a*exp(-b*x) + c", noisy(50 - X, 0.5), "c"),
        ("gompertz(x)", noisy(np.exp(X / 3), 1), "Asymptote"),
        ("a*(1 - exp(-b*x))", noisy(100 * (1 - np.exp(-X / 100)), 0.5), "a"),
    ],
)
def test_a_level_that_the_data_never_nears_gets_a_warning(curve, y, name):
    notes = fit_curve(f"y ~ {curve}", pd.DataFrame({"x": X, "y": y})).notes
    assert any(note.startswith("Poorly determined") and f'"{name}"' in note for note in notes)


@pytest.mark.parametrize("curve", NAMED)
def test_a_well_covered_curve_is_not_called_poorly_determined(curve):
    x, function, parameters = NAMED[curve]
    fit = fit_curve(f"y ~ {curve}", pd.DataFrame({"x": x, "y": noisy(function(x, *parameters(1, 1)), 0.25)}))
    assert not any("Poorly" in note for note in fit.notes)


@pytest.mark.parametrize("curve", ["a*exp(b*x)", "a*exp(b*x) + c", "a*POWER(b, x)"])
def test_a_typed_curve_over_dates_is_refused_with_a_cure_that_works(curve):
    table = pd.DataFrame({"x": X + 45000, "y": 3 * np.exp(0.2 * X)})
    with pytest.raises(RegfuncsError, match=r"Write \(x - 45000\) in the place of x"):
        fit_curve(f"y = {curve}", table)
    assert fit_curve(f"y = {curve.replace('x)', '(x - 45000))')}", table).coef[0] == approx(3)


def test_a_size_measured_two_thousand_years_away_gets_a_warning():
    fit = fit_curve("y ~ growth(x)", pd.DataFrame({"x": X + 2000, "y": noisy(np.exp(0.2 * X))}))
    assert "Write (x - 2000)" in fit.notes[0]


def test_a_wave_found_in_noise_gets_a_warning():
    for seed in range(3):
        fit = fit_curve("y = a*sin(w*x + p) + c", pd.DataFrame({"x": X, "y": noisy(0 * X, 1, seed)}))
        assert "flat line" in fit.notes[0]


@pytest.mark.parametrize("period", [7, 9.3, 12])
def test_a_fast_wave_in_a_long_table_is_found(period):
    x = np.arange(1000.0)
    table = pd.DataFrame({"x": x, "y": noisy(3 * np.sin(2 * np.pi * x / period + 1), 1)})
    assert abs(fit_curve("y = a*sin(2*pi*x/T + p) + c", table).coef[1]) == approx(period, 1e-3)


def test_signs_that_belie_a_named_curve():
    assert "stands for growth" in fit_curve("y ~ decay(x)", pd.DataFrame({"x": X, "y": np.exp(X)})).notes[0]
    peak = pd.DataFrame({"x": X, "y": np.exp(-((X - 4) ** 2) / 8)})
    assert fit_curve("y ~ gaussian(x)", peak, "Height=1, Center=5, SD=-1").coef == approx([1, 4, 2])


@pytest.mark.parametrize("curve", ["Signal = a*LOG(Time + b)", "LOG(Signal) = a - b*Time^c"])
def test_the_log_of_a_cell_is_not_taken_for_the_natural_one(curve):
    with pytest.raises(RegfuncsError, match="LOG10"):
        fit_curve(curve, DECAY)
