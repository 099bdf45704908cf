import numpy as np
import pytest

from regfuncs import Areas, CellError
from regfuncs.cells.grids import Grid

from .reading import cells_of, contents, read, refusal

X = [["a", "b"], [1, 5], [2, 3], [4, 1]]
X_READ = {"a": [1, 2, 4], "b": [5, 3, 1]}


def test_text_over_every_numeric_column_is_labels():
    frames = read(y=["y", 7, 8, 6], x=X)
    assert (contents(frames["y"]), contents(frames["x"])) == ({"y": [7, 8, 6]}, X_READ)
    assert frames["x"].labelled and frames["x"].first_row == 2


def test_a_column_of_words_has_no_vote_on_labels():
    assert contents(read(y=[7, 8, 6], x=["m", "f", "m"])["x"]) == {0: ["m", "f", "m"]}
    assert contents(read(y=["y", 8, 6], x=["sex", "f", "m"])["x"]) == {"sex": ["f", "m"]}


def test_a_first_row_of_markers_and_numbers_is_data():
    assert contents(read(y=["NA", 8, 6], x=[1, 2, 3])["y"]) == {0: [None, 8, 6]}


def test_a_marker_among_labels_is_a_label():
    assert list(contents(read(x=[["EU", "NA"], [1, 2], [3, 4]])["x"])) == ["EU", "NA"]


def test_a_first_row_of_text_and_numbers_is_refused_until_labels_settles_it():
    ranges = {"y": ["Sales", 8, 6], "x": [2019, 2, 3]}
    assert "labels" in str(refusal(read, **ranges))
    assert contents(read(labels=True, **ranges)["x"]) == {"2019": [2, 3]}


def test_a_mistyped_first_number_is_not_taken_for_a_label():
    assert all(word in str(refusal(read, x=["12O0", 1.0, 2.0, 4.0])) for word in ("12O0", "labels"))


def test_years_as_the_first_row_are_labels_if_text_and_refused_if_numbers():
    assert list(contents(read(x=[["2019", "2020"], [1, 2], [3, 4]])["x"])) == ["2019", "2020"]
    assert "Set labels" in str(refusal(read, x=[[2019, 2020], [1, 2], [3, 4]]))
    assert not read(x=[2019, 2020, 2021])["x"].notes


def test_repeated_and_empty_labels_become_distinct():
    frame = read(x=[["a", "a\xa0", None, "a (2)"], [1, 2, 3, 4], [5, 6, 7, 9]])["x"]
    assert frame.names("X{}") == ["a", "a (3)", "X3", "a (2)"]


def test_whole_columns_are_read_from_their_header_to_their_last_row():
    padded = [[None, None]] * 2 + X + [[None, ""]] * 3000 + [[None, None]] * 3000
    frame = read(x=padded)["x"]
    assert contents(frame) == X_READ and frame.first_row == 4


def test_a_value_far_below_blank_rows_is_kept():
    assert read(x=[1.0, *[None] * 5000, 2.0, *[None] * 5000])["x"].height == 5002


def test_heights_that_differ_are_refused():
    error = refusal(read, y=list(range(10)), x=list(range(11)))
    assert (error.code, str(error)) == ("#REF!", "y has 10 rows but x has 11. Select the same rows for both.")


def test_a_label_on_one_range_only_is_named_as_the_cause():
    error = refusal(read, y=["y", 1, 2], x=[1, 2])
    assert error.code == "#REF!" and "y includes its label" in str(error)


def test_surplus_rows_that_are_blank_are_no_mismatch():
    assert contents(read(y=["y", 7, 8, None, None, None], x=X)["y"]) == {"y": [7, 8, None]}


@pytest.mark.parametrize(
    "weights",
    [["w", 1, 2, 3], [1, 2, 3], [None, 1, 2, 3], [CellError("#VALUE!"), 1, 2, 3], [False, 1, 2, 3],
     [1, 2, 3, None], ["w", 1, 2, 3, None, None], np.array([1, 2, 3])],
)  # fmt: skip
def test_weights_may_come_with_or_without_a_cell_beside_the_labels(weights):
    assert cells_of(read(x=X, weights=weights)["weights"].columns[0]) == [1, 2, 3]


@pytest.mark.parametrize("weights", [[1, 2], [1, 2, 3, 4, 5], np.ones(4)])
def test_weights_of_another_height_are_refused(weights):
    assert refusal(read, x=X, weights=weights).code == "#REF!"


def test_a_filter_does_not_lengthen_the_data():
    frames = read(x=[*X, [None, None]], include=[False, True, False, True, False])
    assert cells_of(frames["include"].columns[0]) == [1, 0, 1]


def test_data_in_rows_is_turned():
    frames = read(y=[["y", 7, 8, 6]], x=list(zip(*X, strict=True)))
    assert contents(frames["x"]) == X_READ and frames["x"].by_rows
    assert contents(read(y=[["y", 7, 8, 6]], x=X)["x"]) == X_READ
    assert contents(read(x=[[1, 2, 4]])["x"]) == {0: [1, 2, 4]}
    assert contents(read(by_rows=False, x=[[1, 2]])["x"]) == {0: [1], 1: [2]}


def test_a_fault_in_data_in_rows_is_placed_as_the_user_sees_it():
    assert "row 1, column 3" in str(refusal(contents, read(x=[[1, 2, "3x", 4]])["x"]))


def test_areas_of_one_height_stand_side_by_side():
    assert contents(read(x=Areas([row[:1] for row in X], [row[1:] for row in X]))["x"]) == X_READ


def test_areas_of_one_width_and_other_heights_are_stacked():
    frame = read(x=Areas(X[:3], X[3:]))["x"]
    assert contents(frame) == X_READ
    assert refusal(read, x=Areas(X, [[1]])).code == "#REF!"


def test_separate_samples_keep_their_lengths_and_positions():
    frames = read(aligned=False, x1=["a", 1, None, 3], x2=["b", 5, None, None, None])
    assert (contents(frames["x1"]), contents(frames["x2"])) == ({"a": [1, None, 3]}, {"b": [5]})


def test_plain_numbers_takes_finite_numbers_only():
    assert Grid([(1, 2.5), (np.int64(3), 4.0)]).numbers().tolist() == [[1, 2.5], [3, 4]]
    for cell in (True, None, "1", CellError("#N/A"), float("nan"), float("inf"), 10**400):
        assert Grid([(1.0,), (cell,)]).numbers() is None


def test_labelled_areas_of_different_heights_are_not_joined_end_to_end():
    areas = Areas([["a"], [1], [2], [4]], [["b"], [5], [6]])
    assert "One area of x has 3 rows" in str(refusal(read, x=areas))


def test_labelled_weights_that_are_a_row_short_are_a_mismatch():
    assert refusal(read, y=["y", 1, 2, 4], weights=["w", 1, 1]).code == "#REF!"
