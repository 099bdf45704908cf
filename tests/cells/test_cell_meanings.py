from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from regfuncs import CellError

from .reading import cells_of, column_of, contents, read, refusal


@pytest.mark.parametrize(
    "gap", [None, "", " ", "\xa0", CellError("#N/A"), "#N/A", "NA", "n/a", "NaN", "?", "-", ".", float("nan")]
)
def test_gaps_and_markers_among_numbers_are_missing(gap):
    assert contents(read(x=[1.0, gap, 3.0])["x"]) == {0: [1, None, 3]}


@pytest.mark.parametrize(
    ("cell", "number"),
    [
        ("12", 12),
        ("\xa012.5 ", 12.5),
        ("1e-3", 0.001),
        ("−4", -4),
        ("１２", 12),
        ("$1,200", 1200),
        ("-$3.50", -3.5),
        ("($1,200.50)", -1200.5),
        (" $-   ", 0),
        ("1.234,56 €", 1234.56),
        ("1\u202f234,5", 1234.5),
        ("1'234.5", 1234.5),
        ("12,34,567", 1234567),
        ("7.1%", 0.071),
        ("(5%)", -0.05),
        ("15.5-", -15.5),
        (Decimal("1.25"), 1.25),
        (Fraction(1, 4), 0.25),
        (np.float32(0.5), 0.5),
        (np.int64(7), 7),
        (date(2020, 1, 1), 43831),
        (date(1900, 1, 1), 1),
        (date(1900, 3, 1), 61),
        (datetime(2020, 1, 1, 18), 43831.75),
        (np.datetime64("2020-01-01T06"), 43831.25),
        (time(6), 0.25),
        (timedelta(hours=36), 1.5),
    ],
)
def test_a_cell_that_stands_for_a_number_is_that_number(cell, number):
    assert contents(read(labels=False, x=[cell, 2.0])["x"]) == {0: [number, 2]}
    assert contents(read(labels=False, x=[2.0, cell])["x"]) == {0: [2, number]}


@pytest.mark.parametrize(
    "text",
    ["2020-03-14", "2020/3/14", "14/03/2020", "3/14/20", "14.3.2020", "14-Mar-20", "14MAR2020", "March 14, 2020",
     "Saturday, 14th March 2020", "2020-03-14T00:00:00Z", "3/14/2020 12:00 AM"],
)  # fmt: skip
def test_the_usual_spellings_of_a_date_give_its_serial(text):
    assert cells_of(column_of([text])) == [43904]


@pytest.mark.parametrize("text", ["Mar-20", "March 2020", "2020-03"])
def test_a_month_is_its_first_day(text):
    assert cells_of(column_of([text])) == [43891]


def test_nanosecond_dates_are_days_too():
    assert cells_of(column_of([None, np.datetime64("2020-01-01T06", "ns")])) == [None, 43831.25]


def test_one_telling_date_decides_the_order_for_its_column():
    assert cells_of(column_of(["03/04/2020", "13/04/2020"])) == [43924, 43934]
    assert cells_of(column_of(["03/04/2020", "04/13/2020"])) == [43894, 43934]
    assert cells_of(column_of(["03.04.2020", "04.04.2020"])) == [43924, 43925]


def test_one_telling_number_decides_the_decimal_mark():
    assert cells_of(column_of(["1,234", "2,5"])) == [1.234, 2.5]
    assert cells_of(column_of(["1,234", "2.5"])) == [1234, 2.5]
    assert cells_of(column_of(["1,234", 987.0])) == [1234, 987]
    assert cells_of(column_of(["1.234", "0.345"])) == [1.234, 0.345]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        (["1,234", "2,345"], "1234 or 1.234"),
        (["1,234", 2.0], "1234 or 1.234"),
        (["1.234", "2.500"], "1.234 or 1234"),
        (["03/04/2020", "05/06/2020"], "day or the month"),
        (["1,5", "2.5", "3.5"], "rest of its column"),
        (["04/13/2020", "14/04/2020", "15/04/2020"], "day and month"),
    ],
)
def test_text_with_two_readings_is_refused(cells, words):
    assert words in str(refusal(column_of(cells).check))


@pytest.mark.parametrize(
    "stray",
    [
        "12O0",
        "<5",
        "12 kg",
        "1_000",
        "inf",
        "1e999",
        "1.2.33",
        "3+",
        "--5",
        "0x10",
        float("inf"),
        10**400,
        1j,
    ],
)
def test_a_stray_cell_among_numbers_is_a_fault_and_makes_no_categories(stray):
    column = column_of([1.0, 2.0, stray, 4.0])
    assert column.levels is None
    assert "row 3, column 1 of data" in str(refusal(column.check))


def test_a_fault_quotes_its_value_and_counts_only_where_its_row_is_used():
    column = read(x=[["a", "Price"], [1, 5], [2, "12O0"], [3, 7]])["x"].columns[1]
    assert str(refusal(column.check)).startswith('"12O0" in row 3, column 2 of x ("Price") is not a number')
    column.check(np.array([True, False, True]))


@pytest.mark.parametrize("error", [CellError("#DIV/0!"), "#DIV/0!"])
@pytest.mark.parametrize("others", [[1.0, 2.0], ["a", "b"]])
def test_errors_other_than_na_are_faults(error, others):
    assert "#DIV/0! in row 3" in str(refusal(column_of([*others, error]).check))


def test_case_and_spaces_do_not_split_a_category():
    column = column_of(["North ", "south", "NORTH", "\xa0north", None, "São", "Sa\u0303o"])
    assert column.levels == ("North", "south", "São")
    np.testing.assert_array_equal(column.values, [0, 1, 0, 0, np.nan, 2, 2])


def test_na_among_words_is_a_category_but_the_error_value_is_missing():
    assert cells_of(column_of(["EU", "NA", CellError("#N/A"), "EU"])) == ["EU", "NA", None, "EU"]


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        ([1, 2, "3+", 1, 2, "3+"], ("1", "2", "3+")),
        (["low", "high", 0.0, "low"], ("low", "high", "0")),
        (["maybe", True, "maybe"], ("maybe", "TRUE")),
        (["2010-11", "2011-12", "2010-11"], ("2010-11", "2011-12")),
    ],
)
def test_codes_among_words_are_categories(cells, levels):
    assert column_of(cells).levels == levels


@pytest.mark.parametrize(
    "cells", [[1.5, "12O0", "13O0"], [1.1, 2.7, 3.9, *["unknown"] * 4], [1, 2, 1, 2, "two", "two"], [5, "x"]]
)
def test_measurements_stay_numbers_however_much_stray_text_they_have(cells):
    column = column_of(cells)
    assert column.levels is None
    refusal(column.check)


def test_words_that_all_differ_are_an_identifier():
    assert column_of(["Ohio", "Utah", None, "Iowa"]).is_identifier
    assert not column_of(["Ohio", "Utah", "ohio"]).is_identifier
