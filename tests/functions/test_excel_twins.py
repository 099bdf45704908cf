"""RF_LINEST, RF_LOGEST, RF_TREND and RF_GROWTH against the results that Excel saved."""

import pytest

from regfuncs import CellError, call
from tests.reference import saved_cases

NA, NUM, REF, VALUE = map(CellError, ("#N/A", "#NUM!", "#REF!", "#VALUE!"))
EXCEL_IS_WRONG = {"fn218"}  # Constant predictors; tested below.
Y, X = [[2.0], [4.1], [5.9], [8.2]], [[1.0], [2.0], [3.0], [4.0]]


def as_entered(result, height, width):
    """An array formula crops its result, repeats a single row or column, and pads the rest with #N/A."""

    def cell(i, j):
        i, j = i * (len(result) > 1), j * (len(result[0]) > 1)
        return result[i][j] if i < len(result) and j < len(result[0]) else NA

    return [[cell(i, j) for j in range(width)] for i in range(height)]


@pytest.mark.parametrize(
    "case", saved_cases("excel_functions.jsonl", lambda c: c["id"] not in EXCEL_IS_WRONG)
)
def test_twin_gives_excels_saved_result(case):
    result, saved = call("RF_" + case["function"], *case["args"]), case["result"]
    if case["index"]:
        result = [[result[0][case["index"][0] - 1]]]
    for row, saved_row in zip(as_entered(result, len(saved), len(saved[0])), saved, strict=True):
        for cell, expected in zip(row, saved_row, strict=True):
            assert cell == (
                expected if isinstance(expected, CellError) else pytest.approx(expected, 1e-9, 1e-13)
            )


def test_constant_predictors_explain_nothing_where_excel_says_everything():
    assert call("RF_LINEST", [[1], [2], [3]], [[2, 3]] * 3, None, True) == [
        [0, 0, 2],
        [0, 0, pytest.approx(3**-0.5)],
        [0, 1, NA],
        [NUM, 2, NA],
        [0, pytest.approx(2), NA],
    ]


@pytest.mark.parametrize("name", ["RF_LOGEST", "RF_GROWTH"])
@pytest.mark.parametrize("bad", [0.0, -1.0])
def test_exponential_fits_need_positive_y(name, bad):
    assert call(name, [[bad], *Y[1:]], X) == [[NUM]]


@pytest.mark.parametrize("bad", [None, "", "3", True, NA])
def test_anything_but_a_number_in_the_data_is_a_value_error_after_any_shape_mismatch(bad):
    assert call("RF_LINEST", Y, [[bad], *X[1:]]) == [[VALUE]]
    assert call("RF_LINEST", Y, [[bad], *X]) == [[REF]]


def test_a_blank_cell_for_const_is_false_but_an_omitted_one_is_true():
    assert call("RF_LINEST", Y, X, [[None]]) == [[pytest.approx(60.7 / 30), 0]]
    assert call("RF_LINEST", Y, X, None) == [pytest.approx([2.04, -0.05])]


def test_tiny_x_keeps_its_slope():
    assert call("RF_LINEST", Y, [[v * 2.0**-24] for (v,) in X])[0][0] == pytest.approx(2.04 * 2**24, 1e-14)


def test_growth_that_overflows_is_a_num_error_in_that_cell_only():
    assert call("RF_GROWTH", [[1], [10], [100]], None, [[4], [4000]]) == [[pytest.approx(1000)], [NUM]]
