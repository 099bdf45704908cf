import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from regfuncs import call
from tests.cells.reading import refused

DATA = pd.DataFrame(
    {"Age": [20, 35, 50, 41, 28, 63], "Sex": ["male", "female"] * 3, "y": [3, 9, 8, 12, 5, 17]}
)
MAN_OF_30 = smf.ols("y ~ Age + Sex", DATA).fit().predict(pd.DataFrame({"Age": [30], "Sex": ["male"]}))[0]


def predicted(model, table, new):
    return [row[0] for row in call("REGPREDICT", model, table, new)[1:] if isinstance(row[0], float)]


@pytest.mark.parametrize(
    "new",
    [
        [[30, "male"]],
        [30, "male"],
        [["sex", "AGE"], ["Male ", 30]],
        pd.DataFrame({"Sex": ["male"], "Age": [30]}),
    ],
)
def test_new_rows_are_matched_by_label_in_any_order_or_else_by_position(new):
    assert predicted("y ~ Age + Sex", DATA, new) == [pytest.approx(MAN_OF_30)]


@pytest.mark.parametrize(
    ("groups", "typed"),
    [
        (["NA", "EU"], "NA"),
        (["02134", "10001"], "02134"),
        (["1.1", "1.10"], "1.1"),
        (["Aa", "AA"], "Aa"),
        ([2, 3], "2"),
    ],
)
def test_a_new_category_is_found_as_the_fitted_one_was_written(groups, typed):
    table = [["g", "y"], *([group, y] for group, y in zip(groups * 2, [1, 10, 3, 12], strict=True))]
    assert predicted("y ~ C(g)", table, [[typed]]) == [pytest.approx(2)]


def test_words_for_a_number_and_an_unseen_genotype_are_refused():
    assert refused(call("REGPREDICT", "y ~ Age + Sex", DATA, [["old", "male"]]), '"old"')
    table = [["g", "y"], ["AA", 1], ["AA", 2], ["Bb", 3], ["Bb", 5]]
    assert refused(call("REGPREDICT", "y ~ g", table, [["aa"]]), "has not seen")


def test_no_new_row_is_taken_for_a_total():
    new = [10.25, 20.5, 30.11, 40.07, 15.3, 116.23]
    line = np.polyfit(DATA.Age, DATA.y, 1)
    assert predicted("y ~ Age", DATA, new) == pytest.approx(np.polyval(line, new))


def test_a_mistyped_first_value_is_refused_and_not_taken_for_a_label():
    assert refused(call("REGPREDICT", [1, 3, 4, 8], [1, 2, 3, 5], ["1O", 10, 11]), '"1O" in row 1')


def test_a_centre_is_that_of_the_rows_fitted_and_is_remembered_for_new_ones():
    gappy = pd.concat([DATA, pd.DataFrame({"Age": [900], "y": [np.nan]})], ignore_index=True)
    peer = smf.ols("y ~ center(Age) + I(center(Age)**2)", DATA).fit()
    model = "y ~ center(Age) + center(Age)^2"
    assert [row[1] for row in call("REGCOEF", model, gappy)[1:4]] == pytest.approx(list(peer.params))
    assert predicted(model, gappy, [30, 70]) == pytest.approx(
        list(peer.predict(pd.DataFrame({"Age": [30, 70]})))
    )
