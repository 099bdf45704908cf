"""Moving averages, exponential smoothing and Fourier analysis."""

import numpy as np
import pandas as pd
import pytest

from regfuncs import CellError, call, evaluate
from tests.functions.toolpak.grids import close, column, first_column, refusal, text_of

NA = CellError("#N/A")


def numbers(cells):
    return [np.nan if cell == NA else cell for cell in cells]


@pytest.mark.parametrize("interval", [1, 2, 3, 7, 20, 40])
def test_moving_average_with_gaps_agrees_with_pandas(interval):
    series = pd.Series(np.random.default_rng(5).normal(10, size=40))
    series[[0, 11]] = np.nan
    result = call(
        "RF_MOVAVG", column(["Sales", *series.astype(object).where(series.notna(), None)]), interval, True
    )
    averages = series.rolling(interval).mean()
    errors = np.sqrt(((series - averages) ** 2).rolling(interval).mean())
    np.testing.assert_allclose([numbers(row) for row in result[:40]], np.c_[averages, errors], atol=1e-13)
    assert "2 blank or missing cells" in text_of(result)


def test_a_forecast_is_carried_over_a_gap():
    result = call("RF_EXPSMOOTH", column([None, 4, 8, "NA", 2, 6]), 0.5)
    assert first_column(result)[:6] == [NA, NA, 4, 6, 6, 4]


def test_a_series_in_a_row_gives_rows():
    assert call("RF_MOVAVG", [["Sales", 2, 4, 8]], 2, True) == [[NA, 3, 6], [NA, NA, close(np.sqrt(2.5))]]


def test_names_beside_a_series_are_skipped_but_a_second_series_is_refused():
    assert first_column(call("RF_MOVAVG", [["Jan", 2], ["Feb", 4], ["Mar", 8]], 2))[:3] == [NA, 3, 6]
    assert "2 columns of numbers" in refusal(call("RF_MOVAVG", [[1, 2], [3, 4], [5, 9]], 2))


def test_an_interval_longer_than_the_series_is_refused():
    assert "only 2 values" in refusal(call("RF_MOVAVG", column([1, 2]), 10**12))


def test_the_chart_shows_the_series_and_its_forecast():
    [chart] = evaluate("RF_EXPSMOOTH", [4, 8, 2], 0.5).charts
    np.testing.assert_array_equal([series.y for series in chart.series], [[4, 8, 2], [np.nan, 4, 6]])


def as_complex(result):
    return np.array([complex(text.replace("i", "j")) for text in first_column(result)])


@pytest.mark.parametrize("n", [1, 2, 12, 97, 128])
def test_fourier_of_any_length_follows_the_definition_and_inverts(n):
    x = np.random.default_rng(n).normal(size=n)
    forward = call("RF_FOURIER", column(x))
    expected = np.exp(-2j * np.pi * (np.outer(range(n), range(n)) % n) / n) @ x
    np.testing.assert_allclose(as_complex(forward), expected, atol=1e-12)
    back = call("RF_FOURIER", forward, True)
    np.testing.assert_allclose([float(text) for text in first_column(back)], x, atol=1e-13)


def test_complex_numbers_are_written_as_excel_writes_them():
    assert first_column(call("RF_FOURIER", column([1, 2, 3, 4]))) == ["10", "-2+2i", "-2", "-2-2i"]
    assert call("RF_FOURIER", [[0, 1, 0, 0]]) == [["1", "-i", "-1", "i"]]
    assert call("RF_FOURIER", "1.5e-20+2,5e-20j") == [["1.5E-20+2.5E-20i"]]
    assert first_column(call("RF_FOURIER", column([0.1] * 7))) == ["0.7", *"000000"]


def test_complex_input_may_have_a_label_and_come_from_a_table():
    cells = ["3+i", 1, "-2i", "4"]
    expected = np.fft.fft([3 + 1j, 1, -2j, 4])
    for data in (column(cells), column(["Signal", *cells]), pd.DataFrame({"Signal": cells})):
        np.testing.assert_allclose(as_complex(call("RF_FOURIER", data)), expected)


def test_fourier_refuses_a_gap_or_stray_text_by_its_place():
    assert "row 3 of data" in refusal(call("RF_FOURIER", column(["x", 1, None, 3])))
    assert '"2+k" in row 2' in refusal(call("RF_FOURIER", column(["1+i", "2+k", 3])))
