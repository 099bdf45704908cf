import pytest

from regfuncs import call, fit
from tests.cells.reading import refused

Y, X = [10, 14, 13, 19, 22, 21], [1, 2, 3, 5, 4, 7]


def table(**columns):
    return [list(columns), *zip(*columns.values(), strict=True)]


@pytest.mark.parametrize(
    ("label", "values"),
    [
        ("No", range(1, 7)),
        ("n", range(6)),
        ("CustomerID", range(1001, 1007)),
        ("user_id", [7, 3, 90, 41, 5, 12]),
    ],
)
def test_a_column_that_only_numbers_the_rows_is_no_default_predictor(label, values):
    data = table(**{label: values}, x=X, y=Y)
    assert fit("y ~ .", data).names == ["Intercept", "x"] and label in fit("y ~ .", data).notes[0]
    assert label in fit(f"y ~ . + {label}", data).names
    assert fit("y ~ .", table(**{label: values}, y=Y)).names == ["Intercept", label]


@pytest.mark.parametrize("label", ["Year", "t", "Week no", "time_s"])
def test_a_count_that_is_labelled_as_time_is_one(label):
    assert fit("y ~ .", table(**{label: range(1, 7)}, x=X, y=Y)).names == ["Intercept", label, "x"]


def test_y_selected_inside_x_is_refused_by_name():
    assert refused(call("REGSTATS", table(Price=Y), table(x=X, Price=Y)), '"Price" is also column 2 of x')
    assert refused(call("BICCOMPARE", Y, X, table(x=X, y=Y)[1:]), "y is also column 2 of x2")
