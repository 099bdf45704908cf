"""Values keep their meaning: logicals, categories, units, dates and codes for gaps."""

import numpy as np
import pandas as pd
import pytest

import regfuncs
from regfuncs import RegfuncsError, call, evaluate

from .reading import beside, cells_of, column_of, contents, read, refusal, refused

READINGS = [12.4, 15.1, 9.8, 11.0, 14.2, 13.3, 10.5, 12.9]


@pytest.mark.parametrize("logical", [False, True, "FALSE", np.False_])
@pytest.mark.parametrize("height", [4, 5000])
def test_a_logical_among_other_numbers_is_skipped_as_average_skips_it(logical, height):
    assert cells_of(column_of([0.0, logical, 1.0] + [2.5] * height))[:3] == [0, None, 1]


def test_a_column_of_only_logicals_ones_and_zeros_is_one_and_zero():
    assert cells_of(column_of([True, 0.0, None, "false", 1.0])) == [1, 0, None, 0, 1]


def test_if_with_no_else_filters_a_labelled_regression():
    y, x = [False, 3.0, False, 7.5, 9.0, 2.0], ["x", 1.0, 50.0, 3.0, 4.0, 0.0]
    assert regfuncs.fit(y, x).coef[::-1] == pytest.approx(np.polyfit([1, 3, 4, 0], [3, 7.5, 9, 2], 1))


@pytest.mark.parametrize(
    "cells",
    [
        ["north", "North ", "NORTH"],
        ["No", "no", "NO"],
        ["McDonald", "mcdonald"],
        ["m", "M"],
        ["New York", "new york"],
    ],
)
def test_a_word_in_another_case_is_one_category_and_a_note_says_so(cells):
    column = column_of(cells)
    assert column.levels == (cells[0],) and not column.faults and "one category" in column.notes[0]


@pytest.mark.parametrize(
    "cells",
    [
        ["AA", "Aa", "aa"],
        ["RrYy", "RRYY"],
        ["RRYY", "rryy"],
        ["A", "a", "B"],
        ["C/C", "c/c"],
        ["AB", "aB", "ab"],
        ["aB3x", "Ab3X"],
    ],
)
def test_genotypes_and_codes_keep_their_case(cells):
    column = column_of(cells)
    assert column.levels == tuple(cells) and not column.faults


def test_a_short_code_in_two_cases_is_refused_until_c_keeps_it_apart():
    table = [["state", "y"], *zip(["NY", "ny", "CA"] * 2, range(6), strict=True)]
    assert refused(call("REGCOEF", "y ~ state", table), '"C(state)"')
    assert regfuncs.fit("y ~ C(state)", table).names == ["Intercept", "state[NY]", "state[ny]"]
    assert beside(call("RF_ANOVA1", table, "by=C(state)"), "Between Groups", 2) == 2


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["1.1", "1.10", "1.2"], ["1.10", "1.2"]),
        ([10.0, 9.0, "11"], ["10", "11"]),
        (["2020 Q2", "2020 Q1", "2019 Q4"], ["2020 Q1", "2020 Q2"]),
    ],
)
def test_text_stays_as_written_under_c_in_order_of_size(cells, names):
    table = [["v", "y"], *zip(cells * 2, READINGS, strict=False)]
    assert regfuncs.fit("y ~ C(v)", table).names[1:] == [f"v[{name}]" for name in names]


def test_text_with_a_leading_zero_is_a_code():
    assert column_of(["02134", "10001", 94110.0]).levels == ("02134", "10001", "94110")
    assert cells_of(column_of(["0", "0.5", "10"])) == [0, 0.5, 10]


@pytest.mark.parametrize(
    "cells",
    [["199.6K", "1.2M"], ["5 kg", "7 kg"], ["125 b", "130 b", "7"], ["$1.5M", "$2M"],
     ["3.1*", "2.0*"], ["12 (p)", "14 (e)"],
     ["900 sq ft", "1,200 sq ft"], ["20°C", "25°C"], ["<5", "<5", "9"], ["5 kg", "7 kg", "unknown"]],
)  # fmt: skip
def test_numbers_with_a_unit_or_flag_become_categories_only_when_asked(cells):
    table = [["v", "y"], *zip(cells * 2, READINGS, strict=False)]
    assert refused(call("REGSTATS", "y ~ v", table), cells[0])
    assert len(regfuncs.fit("y ~ C(v)", table).names) == len(set(cells))


@pytest.mark.parametrize(
    "cells",
    [["1st", "2nd", "3rd"], ["18-24", "25-34", "65+"], ["FWD", "RWD", "4WD"], ["+", "-"], ["Q1", "Q2"]],
)
def test_ordinals_bands_and_signs_are_categories(cells):
    assert column_of(cells * 2).levels == tuple(cells)


def test_a_flagged_first_value_is_no_label_but_doses_over_columns_are():
    assert "mistyped number" in str(refusal(read, x=["125 b", 130.0, 119.0]))
    assert list(contents(read(x=[["5 mg", "10 mg"], [6, 8], [5, 9]])["x"])) == ["5 mg", "10 mg"]


@pytest.mark.parametrize(
    "cells",
    [
        ["1.234 €", "987 €", "2.500 €"],
        ["1.234", "987"],
        ["$1.234", "$2.500"],
        ["1.234", "2.345"],
        ["12.000", "45"],
    ],
)
def test_dots_between_thousands_never_become_decimals(cells):
    column = column_of(cells)
    assert column.faults or min(cells_of(column)) >= 45


@pytest.mark.parametrize(
    "text",
    [
        "2020-03-14T02:00:00+02:00",
        "2020-03-13 19:00-0500",
        "14/03/2020 05:30 +05:30",
        "Sat, 14 Mar 2020 01:00:00 GMT+1",
    ],
)
def test_offsets_from_utc_count(text):
    assert cells_of(column_of([text])) == [pytest.approx(43904, abs=1e-9)]


@pytest.mark.parametrize("text", ["2020 Q2", "2020Q2", "2020-Q2", "Q2 2020", "2020M04", "2020 APR"])
def test_a_quarter_or_month_is_its_first_day(text):
    column = column_of([text])
    assert cells_of(column) == [43922] and column.is_dated


@pytest.mark.parametrize(
    "text", ["May 5", "14-Mar", "Mayor 2020", "32/13/2020", "2020 Q5", "9:00-10:00", "1.2.3"]
)
def test_text_that_only_resembles_a_date_is_none(text):
    column = column_of([text])
    assert column.levels or column.faults


def test_na_among_words_is_missing_only_where_the_numbers_use_it_so():
    words = ["EU", "NA", "EU", "AS"]
    assert contents(read(y=[1, 2, "NA", 4], x=words)["x"])[0] == ["EU", None, "EU", "AS"]
    assert contents(read(y=[1, 2, "?", None], x=words)["x"])[0] == words
    assert evaluate("REGVALUE", [1, 2, "NA", 4, 7], [*words, "NA"], "N", missing="none").cells() == [[4]]


@pytest.mark.parametrize("mark", [":", "***", "…", "_", "/", "..."])
def test_punctuation_alone_among_numbers_is_missing(mark):
    assert contents(read(x=[[mark, 5.0], [1.0, 6.0], [3.0, mark]])["x"]) == {0: [None, 1, 3], 1: [5, 6, None]}


@pytest.mark.parametrize(
    "codes", [[-999] * 2, [-200] * 3, [-99.99] * 2, [9999] * 2, [99, 98], [-9, -9], [-999, -999, 999, 999]]
)
def test_a_repeated_far_code_is_refused_and_each_cure_does_what_it_says(codes):
    data = [*READINGS, *codes]
    [[_, sentence]] = call("RF_DESCRIBE", data)
    as_missing, as_real = (part.split('"')[0] for part in sentence.split('add "')[1:])
    assert beside(call("RF_DESCRIBE", data, as_missing), "Mean") == pytest.approx(np.mean(READINGS))
    assert beside(call("RF_DESCRIBE", data, as_real), "Mean") == pytest.approx(np.mean(data))


def test_a_code_is_far_by_its_sign_in_a_column_of_wide_range():
    values = np.random.default_rng(1).lognormal(5.3, 0.8, 9000).round()
    values[::50] = -200
    assert refused(call("RF_DESCRIBE", values), "missing=-200")


@pytest.mark.parametrize(
    "values",
    [[0, 1, 10, 100, 1000] * 3, [-1, 1] * 4, [-1, 0, 1, 2] * 2, [0] * 5 + READINGS, [9.99, 19.99, 24.99, 99.99, 99.99],
     [60, 72, 75, 99, 99], [*READINGS, 500, 500], [-900, -900, -620, 40, 700], [0, 1, 2, 1, 9, 9]],
)  # fmt: skip
def test_ordinary_repeated_extremes_are_no_codes(values):
    assert beside(call("RF_DESCRIBE", values), "Count") == len(values)


def test_naming_one_code_does_not_hide_another_and_text_codes_work_too():
    data = [*READINGS, -999, -999, 9999, 9999, "unknown"]
    assert refused(call("RF_DESCRIBE", data, "missing=-999, Unknown"), "missing=-999, unknown, 9999")
    assert beside(call("RF_DESCRIBE", data, "missing=-999, 9999, unknown"), "Count") == 8
    assert refused(call("RF_DESCRIBE", data, "missing=-99,9"), "one code or two")


@pytest.mark.parametrize("height", [20, 120_000])
def test_python_refuses_and_settles_codes_without_changing_the_callers_data(height):
    rng = np.random.default_rng(2)
    x, y = rng.normal(20, 3, (2, height))
    real = rng.random(height) < 0.8
    x[~real] = -999
    for given in (x, pd.Series(x)):
        with pytest.raises(RegfuncsError, match="missing=-999"):
            regfuncs.fit(y, given)
        assert regfuncs.fit(y, given, missing=[-999]).coef[::-1] == pytest.approx(
            np.polyfit(x[real], y[real], 1)
        )
    assert x.min() == -999
