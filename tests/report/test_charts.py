from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.utils.datetime import from_excel

from regfuncs.cells.values import NA, NUM
from regfuncs.functions import TOOLS
from regfuncs.output.charts.chart import Chart, Series
from regfuncs.output.tables import Table
from regfuncs.report.axes import date_axis, fitted_axis
from regfuncs.report.sheet import MOST_CHARTS
from regfuncs.report.thinning import thinned
from tests.report.test_cells import LOOKS_LIKE_CODE
from tests.report.workbooks import chart_boxes, charts, first_sheet, plotted, texts, written

X = np.array([2001.0, 2002.0, 2003.0])
Y = np.array([0.5, np.nan, -1.5])


def with_charts(*series, count=1, name="It's", missing=NA, function=None):
    table = Table(name, function=function).add_columns(["x", "y"], [X, Y], missing=missing)
    table.charts += [Chart("Title", "x", "y", series)] * count
    return table


def test_a_series_refers_to_the_tables_cells_when_it_can(tmp_path):
    path = written(tmp_path, with_charts(Series("y", X, Y, x_cell=(1, 0), y_cell=(1, 1))))
    assert texts(charts(path)[0], "f") == ["'It''s'!$A$2:$A$4", "'It''s'!$B$2:$B$4"]


@pytest.mark.parametrize("cells", [{}, {"y_cell": (1, 1)}], ids=["not in the table", "beside an error"])
def test_other_values_are_written_on_the_same_sheet_with_gaps_left_empty(tmp_path, cells):
    path = written(tmp_path, with_charts(Series("y", X, Y, **cells), missing=NUM))
    assert plotted(first_sheet(path), charts(path)[0]) == [[[2001, 2002, 2003], [0.5, None, -1.5]]]


@pytest.mark.parametrize("text", [*LOOKS_LIKE_CODE, "=Sales!$A$1", "Up!Q1 (net!B2)"])
def test_titles_and_names_never_become_formulas(tmp_path, text):
    table = Table().add([[1]])
    table.charts.append(Chart(text, text, text, [Series(text, [text, "b", "c"], X, "columns")]))
    (chart,) = charts(written(tmp_path, table))
    assert texts(chart, "t") == [text] * 3
    assert chart.findtext(".//{*}ser/{*}tx/{*}v") == text
    assert len(texts(chart, "f")) == 2


def test_charts_cover_no_cell_and_no_other_chart(tmp_path):
    table = with_charts(Series("y", X, Y), count=5).add_notes(["word " * 50])
    path = written(tmp_path, table, record=["Data: somewhere"])
    boxes = chart_boxes(path)
    assert len(boxes) == 5
    for a, b in combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
    filled = [(c.column - 1, c.row - 1) for row in first_sheet(path) for c in row if c.value is not None]
    for (left, _), (top, _), (right, _), (bottom, _) in boxes:
        assert not any(left <= j <= right and top <= i <= bottom for j, i in filled)


def test_charts_go_below_a_note_that_cannot_be_wrapped(tmp_path):
    table = with_charts(Series("y", X, Y), function="F").add_notes(["word " * 50])
    ((_, (top, _), _, _),) = chart_boxes(written(tmp_path, table))
    assert top >= table.height


def test_the_number_of_charts_is_capped_with_a_note(tmp_path):
    path = written(tmp_path, with_charts(Series("y", X, Y), count=60))
    assert len(charts(path)) == MOST_CHARTS
    assert f"Only the first {MOST_CHARTS} of 60 charts are drawn." in next(first_sheet(path).values)


@pytest.mark.parametrize(("function", "fixed"), [(None, True), ("F", False)])
def test_axes_are_fixed_to_the_data_unless_a_formula_may_change_it(tmp_path, function, fixed):
    table = with_charts(Series("y", X, Y, x_cell=(1, 0), y_cell=(1, 1)), function=function)
    (chart,) = charts(written(tmp_path, table))
    assert [float(e.get("val")) for e in chart.iterfind(".//{*}min")] == ([2000, -1.5] if fixed else [])
    assert [e.get("val") for e in chart.iterfind(".//{*}tickLblPos")] == ["low", "low"]


@settings(deadline=None, derandomize=True)
@given(st.lists(st.floats(), min_size=1, max_size=4))
def test_an_axis_spans_any_values_with_a_few_ticks(values):
    if axis := fitted_axis([np.array(values)]):
        finite = [value for value in values if np.isfinite(value)]
        slack = 1e-3 * axis["major_unit"]
        assert axis["min"] - slack <= min(finite) and max(finite) <= axis["max"] + slack
        assert 0.99 < (axis["max"] - axis["min"]) / axis["major_unit"] < 10


@pytest.mark.parametrize("style", ["points", "line"])
def test_large_series_are_thinned_to_real_points_with_their_extremes(tmp_path, style):
    x, y = np.arange(100_000.0), np.random.default_rng(2).standard_t(3, 100_000)
    y[500:900] = np.nan
    table = with_charts(Series("y", x, y, style))
    path = written(tmp_path, table)
    ((xs, ys),) = plotted(first_sheet(path), charts(path)[0])
    assert len(xs) < 2_500
    np.testing.assert_array_equal(y[np.array(xs, dtype=int)], np.array(ys, dtype=float))
    assert {0, 99_999, np.nanargmin(y), np.nanargmax(y)} <= set(xs)
    assert f"{len(xs):,} of the 100,000 points, extremes kept" in "".join(texts(charts(path)[0], "t"))


def test_thinning_keeps_a_point_that_is_far_from_the_cloud_but_extreme_on_neither_axis():
    x = np.random.default_rng(3).uniform(size=50_000)
    y = x.copy()
    x[777], y[777] = 0.2, 0.8
    (series,) = thinned(Chart("", "", "", [Series("", x, y)])).series
    assert (0.2, 0.8) in zip(series.x, series.y, strict=True)


@pytest.mark.parametrize(("name", "direction"), [("More", "col"), ("Infant Mort + Crime", "bar")])
def test_long_category_names_are_set_beside_bars(tmp_path, name, direction):
    (chart,) = charts(written(tmp_path, with_charts(Series("y", [name, "b", "c"], X, "columns"))))
    assert chart.find(".//{*}barDir").get("val") == direction


def test_charts_go_below_a_short_wide_table_and_its_record(tmp_path):
    table = with_charts(Series("y", X, Y), count=2).add([["A long heading"] * 8])
    path = written(tmp_path, table, record=["Data: somewhere"])
    assert first_sheet(path).cell(table.height + 2, 1).value == "Data: somewhere"
    first, second = chart_boxes(path)
    assert first[0][0] == 0 and first[1][0] >= table.height + 2 and first[2] <= second[0]


@settings(deadline=None, derandomize=True)
@given(st.integers(400, 60_000), st.one_of(st.integers(1, 400), st.integers(1, 80_000)))
def test_a_date_axis_spans_its_dates_and_its_ticks_name_evenly_spaced_months(first, days):
    axis = date_axis([np.array([first, first + days], float)])
    assert axis["min"] <= first and first + days <= axis["max"]
    ticks = [from_excel(day) for day in np.arange(axis["min"], axis["max"] + 1e-9, axis["major_unit"])]
    assert 1 < len(ticks) < 10
    if "d" not in axis["num_format"] and ticks[0].year > 1900:
        assert len(set(np.diff([12 * tick.year + tick.month for tick in ticks]))) == 1
        assert axis["num_format"] != "yyyy" or {tick.month for tick in ticks} == {1}


def test_categories_are_named_along_the_axis_as_text(tmp_path):
    names = ["=Sales!A1", "7", "north"]
    table = Table().add([[1]])
    table.charts.append(Chart("", "x", "y", [Series("y", X - 2000, Y)], x_names=names))
    path = written(tmp_path, table)
    (chart,) = charts(path)
    assert texts(chart.find(".//{*}dLbls"), "t") == names and not texts(chart.find(".//{*}dLbls"), "f")
    assert plotted(first_sheet(path), chart)[1] == [[1, 2, 3], [-1.5] * 3]


def test_error_bars_reach_their_limits(tmp_path):
    path = written(tmp_path, with_charts(Series("y", list("abc"), X, "columns", limits=(X - 1, X + 2))))
    assert plotted(first_sheet(path), charts(path)[0]) == [[[2] * 3, [1] * 3, list("abc"), list(X)]]


def test_bins_are_labelled_without_needless_zeros(tmp_path):
    sheet = first_sheet(
        written(tmp_path, *TOOLS["histogram"].run({"data": [1, 4, 9], "bins": [2.5, 5, 7.25]}))
    )
    assert [cell.number_format for cell in sheet["A"][1:4]] == ["General"] * 3


def test_bins_that_are_not_round_share_one_short_format_which_the_axis_takes(tmp_path):
    sheet = first_sheet(written(tmp_path, *TOOLS["histogram"].run({"data": [1, 9], "bins": [2, 132 / 7]})))
    assert {sheet[cell].number_format for cell in ("A2", "A3")} == {"#,##0.0000"}
