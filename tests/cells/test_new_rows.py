import pandas as pd
import pytest

from regfuncs import call
from regfuncs.cells.ranges import as_range, read_like

from .reading import contents, read, refusal

KNOWN = read(x=[["Age", "Sex"], [20, "male"], [35, "female"], [50, "male"]])["x"].columns


def new_rows(rows, known=KNOWN):
    return contents(read_like(as_range(rows, "new_x"), "new_x", known))


@pytest.mark.parametrize("rows", [[[30, "male"]], [30, "male"]])
def test_a_single_new_row_is_not_mistaken_for_labels(rows):
    assert new_rows(rows) == {0: [30], 1: ["male"]}


def test_known_names_are_labels_in_any_order_or_case():
    assert new_rows([["sex", "AGE"], ["male", 30]]) == {"sex": ["male"], "AGE": [30]}
    assert new_rows(pd.DataFrame({"Sex": ["male"], "Age": [30]})) == {"Sex": ["male"], "Age": [30]}


def test_each_column_is_read_as_its_known_one_was():
    assert new_rows([[30, 2]]) == {0: [30], 1: ["2"]}
    assert "old" in str(refusal(new_rows, [["old", "male"]]))


def test_no_new_row_is_taken_for_a_total():
    assert new_rows([[10, 20, 30, 40, 100]], KNOWN[:1]) == {0: [10, 20, 30, 40, 100]}


def test_a_mistyped_first_value_is_refused_and_not_taken_for_a_label():
    [[_, sentence]] = call("REGPREDICT", [[1], [3], [4], [8]], [[1], [2], [3], [5]], [["1O"], [10], [11]])
    assert '"1O" in row 1' in sentence
