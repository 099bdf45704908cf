from datetime import date

import pytest

from .reading import contents, read, refusal

BODY = [[1.5, 20.0], [2.5, 30.0], [7.0, 25.0]]


@pytest.mark.parametrize(
    ("header", "names"),
    [
        (["Jan-20", "Feb-20"], ["Jan-20", "Feb-20"]),
        ([date(2020, 1, 1), date(2020, 2, 1)], ["2020-01-01", "2020-02-01"]),
        (["Target", date(2020, 2, 1)], ["Target", "2020-02-01"]),
    ],
)
def test_dates_over_other_numbers_are_labels(header, names):
    assert contents(read(x=[header, *BODY])["x"]) == {names[0]: [1.5, 2.5, 7], names[1]: [20, 30, 25]}


@pytest.mark.parametrize("below", [[date(2020, 1, 2), "2020-01-03"], [43832, 43833]])
def test_a_date_over_dates_is_data(below):
    assert contents(read(x=[date(2020, 1, 1), *below])["x"]) == {0: [43831, 43832, 43833]}


@pytest.mark.parametrize("first", [[43831.0, 43862.0], ["10%", "20%"], [2019.0, 2020.0]])
def test_a_first_row_of_figures_that_stands_apart_is_refused_until_labels_settles_it(first):
    assert "Set labels" in str(refusal(read, x=[first, *BODY]))
    assert [read(labels=labels, x=[first, *BODY])["x"].height for labels in (True, False)] == [3, 4]


def test_salaries_are_not_taken_for_dates():
    assert not read(x=[[43831.0, 43862.0], [21000.0, 90000.0], [25000.0, 70000.0]])["x"].notes
