import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

from tests.report.examples import regress


@pytest.fixture(params=range(3))
def data(request):
    rng = np.random.default_rng(request.param)
    frame = pd.DataFrame(
        {"x": rng.uniform(1, 9, 60), "z": rng.normal(50, 20, 60), "w": rng.uniform(1, 2, 60)}
    )
    frame["g"], frame["h"] = rng.permutation(list("abc") * 20), rng.permutation(list("uv") * 30)
    return frame.assign(y=frame.x**2 + frame.z / 9 + 4 * (frame.g == "b") + rng.normal(size=60))


def main_chart(text, data, **options):
    return regress(text, data, **options)[-1].charts[0]


def edges(band):
    half = len(band.y) // 2
    return np.c_[band.y[:half], band.y[half + 1 :]]


@pytest.mark.parametrize(
    ("ours", "theirs"), [("x", "x"), ("x + x^2", "x + I(x**2)"), ("log(x)", "np.log(x)")]
)
def test_one_predictor_gets_its_curve_and_bands_and_no_other_axis(data, ours, theirs):
    tables = regress(f"y ~ {ours}", data, confidence=90)
    points, curve, confidence, prediction = tables[-1].charts[0].series
    peer = smf.ols(f"y ~ {theirs}", data).fit().get_prediction(pd.DataFrame({"x": curve.x}))
    assert_allclose([points.x, points.y], [data.x, data.y])
    assert (curve.x[0], curve.x[-1]) == (data.x.min(), data.x.max())
    assert_allclose(curve.y, peer.predicted_mean)
    assert_allclose(edges(confidence), peer.conf_int(alpha=0.1))
    assert_allclose(edges(prediction), peer.conf_int(obs=True, alpha=0.1))
    assert [chart.title for chart in tables[0].charts[4:]] == ["x Residual Plot", "x Line Fit Plot"]


def test_a_weighted_fit_has_no_prediction_band(data):
    _, curve, confidence = main_chart("y ~ x", data, weights="w").series
    peer = smf.wls("y ~ x", data, weights=data.w).fit().get_prediction(pd.DataFrame({"x": curve.x}))
    assert_allclose(edges(confidence), peer.conf_int())


def test_an_interaction_of_categories_shows_the_cell_means_with_limits(data):
    chart, peer = main_chart("y ~ h*g", data), smf.ols("y ~ h*g", data).fit()
    assert chart.x_names == list("abc")
    for level, line, bars in zip("uv", chart.series[::2], chart.series[1::2], strict=True):
        assert line.name == f"h = {level}"
        assert_allclose(line.y, data[data.h == level].groupby("g").y.mean())
        cells = pd.DataFrame({"g": list("abc"), "h": level})
        assert_allclose(bars.y.reshape(3, 3)[:, :2], peer.get_prediction(cells).conf_int())


def test_a_categorys_line_reaches_only_as_far_as_its_rows(data):
    chart, peer = main_chart("y ~ g*x + z", data), smf.ols("y ~ g*x + z", data).fit()
    for level, line in zip("abc", chart.series[::2], strict=True):
        assert_allclose(line.x[[0, -1]], data.x[data.g == level].agg(["min", "max"]))
        assert_allclose(line.y, peer.predict(pd.DataFrame({"x": line.x, "g": level, "z": data.z.mean()})))


def test_coefficients_are_drawn_for_a_stated_step_and_never_for_part_of_a_polynomial(data):
    (bars,) = main_chart("y ~ x + x^2 + z + h", data).series
    peer = smf.ols("y ~ x + I(x**2) + z + h", data).fit()
    steps = {f"z up by {data.z.std():.2f}": ("z", data.z.std()), "h: v vs u": ("h[T.v]", 1)}
    assert set(bars.x) == set(steps)
    for name, *figures in zip(bars.x, bars.y, *bars.limits, strict=True):
        term, step = steps[name]
        assert_allclose(figures, step * np.array([peer.params[term], *peer.conf_int().loc[term]]))


@pytest.mark.parametrize(
    "names", [["Jan", "Feb", "Apr", "Dec"], ["monday", "friday", "sunday"], ["Low", "Medium", "High"]]
)
def test_categories_with_a_natural_order_are_drawn_in_it(data, names):
    data["g"] = np.resize(names[::-1], len(data))
    chart = main_chart("y ~ g", data)
    points, means, _ = chart.series
    assert chart.x_names == names
    assert [names[int(place) - 1] for place in points.x] == list(data.g)
    assert_allclose(means.y, data.groupby("g").y.mean()[names])


def test_dates_are_joined_in_their_order(data):
    data["x"] = pd.Timestamp("1950-01-01") + pd.to_timedelta(data.x.rank() * 30, "D")
    for chart in regress("y ~ x", data)[-1].charts:
        assert chart.x_is_dated and chart.series[0].style == "line"
    assert_allclose(main_chart("y ~ x", data).series[0].y, data.sort_values("x").y)


@pytest.mark.parametrize(
    ("name", "first", "is_dated"),
    [
        ("Month", 45000, True),
        ("DATE", 17000, True),
        ("Salary", 45000, False),
        ("Date", 1990, False),
        ("Time in seconds", 45000, False),
    ],
)
def test_bare_numbers_are_dates_only_if_label_and_range_agree(name, first, is_dated):
    x = [[name], *([float(first + step)] for step in range(5))]
    assert main_chart([["y"], [1], [3], [2], [5], [4]], x).x_is_dated == is_dated
