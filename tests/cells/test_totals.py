import numpy as np
import pytest

from tests.reference import saved_cases

from .reading import contents, read

ROWS = [["a", 3.5, 10], ["b", 1.25, 40], ["a", 7.0, 25], ["b", 2.0, 5]]
CLEAN = {0: ["a", "b", "a", "b"], 1: [3.5, 1.25, 7, 2], 2: [10, 40, 25, 5]}


@pytest.mark.parametrize(
    "below",
    [
        [["Total", 13.75, 80]],
        [["GRAND TOTAL:", 3.4, None]],
        [["Total sales", 3.4, 80]],
        [[None, 13.75, 80]],
        [[None, None, 80]],
        [["All", 13.75, 80]],
        [[None, "Total", 80]],
        [[None, None, None], ["Total", 13.75, 80]],
        [["Total", 13.75, 80], ["Average", 3.4375, 20], ["Max", 7, 40]],
        [["Mean", 3.4, 20], ["SD", 2.6, 15.8]],
    ],
)
def test_rows_that_sum_up_the_data_are_left_out_with_a_note(below):
    frame = read(x=ROWS + below)["x"]
    assert contents(frame) == CLEAN and frame.columns[0].levels == ("a", "b")
    assert f"Row {4 + len(below)} was left out" in frame.notes[0]


@pytest.mark.parametrize(
    "last", [["a", 13.5, 80], ["Total Recall", 4.0, 9], ["Average", 1.0, 2], ["Max", 7, 3]]
)
def test_an_observation_that_only_resembles_a_total_is_kept(last):
    frame = read(x=[*ROWS, last])["x"]
    assert frame.height == 5 and not frame.notes


@pytest.mark.parametrize(
    "series",
    [[1, 2, 3], [0] * 9, [1, 2, 3, 6], [0, 0, 1, 0, 0, 1], [2, -1, 3, -2, 2], [0.5, -1.2, 2.1, -0.3, 1.1],
     [2.0**k for k in range(50)], [1, 1, 2, 4, 8, 16, 32], [0, 1, 1, 2, 4, 1]],
)  # fmt: skip
def test_a_series_that_adds_up_by_chance_is_kept(series):
    assert read(x=series)["x"].height == len(series)


def test_a_sum_too_short_to_be_sure_of_is_kept_with_a_note():
    assert "was kept" in read(x=[1, 2, 3, 6])["x"].notes[0]


def test_a_total_must_hold_in_every_range_and_takes_its_weight_with_it():
    y, x = [3, 1, 7, 2, 13], [10, 40, 25, 5, 80]
    assert [frame.height for frame in read(y=y, x=x, weights=[1] * 5).values()] == [4, 4, 4]
    assert read(y=y, x=[*x[:4], 9])["y"].height == 5


def test_a_total_of_rounded_figures_need_not_be_exact():
    assert read(x=[10.33, 20.33, 15.33, 12.33, 11.33, 69.67])["x"].height == 5


def test_subtotals_between_the_rows_become_missing():
    rows = [*ROWS[:2], ["East Total", 4.75, 50], *ROWS[2:], ["West Total", 9, 30], ["Grand Total", 13.75, 80]]
    frame = read(x=rows)["x"]
    assert [value for value in contents(frame)[2] if value is not None] == CLEAN[2]
    assert frame.columns[0].levels == ("a", "b") and "row 3" in frame.notes[-1]


@pytest.mark.parametrize("case", saved_cases("excel_toolpak.jsonl"))
def test_no_input_that_excel_analysed_loses_a_row(case):
    given = case["input"]
    ranges = {name: given[name] for name in ("y", "x", "x1", "x2", "data") if name in given}
    ranges |= {f"group{k}": group for k, group in enumerate(given.get("groups", []))}
    frames = read(aligned="y" in ranges, by_rows=False, **ranges)
    for name, frame in frames.items():
        expected = np.array(ranges[name], float).reshape(len(ranges[name]), -1)
        np.testing.assert_array_equal(frame.matrix, expected)
        assert not frame.notes


SUM, MEAN, SD, MOST = [None, 13.75, 80], [None, 3.4375, 20], [None, 2.55, 15.81], [None, 7, 40]


@pytest.mark.parametrize("below", [[SUM, MEAN], [MEAN, SUM], [MEAN, SD, MOST], [SUM, [None] * 3, MEAN]])
def test_several_rows_of_statistics_are_left_out_without_their_labels(below):
    frame = read(x=ROWS + below)["x"]
    assert contents(frame) == CLEAN and f"Rows 5 to {4 + len(below)} were left out" in frame.notes[0]


@pytest.mark.parametrize("last", [["a", 13.75, 81], ["a", 13.75, 20]])
def test_a_row_that_sums_only_some_columns_is_kept_with_a_note(last):
    frame = read(x=[*ROWS, last])["x"]
    assert frame.height == 5 and "was kept" in frame.notes[0]


def test_a_mean_is_noted_only_where_its_digits_rule_out_chance():
    values = [3.1, 4.7, 1.2, 9.9, 5.3, 2.2, 8.0]
    assert "Row 8 holds a sum or average" in read(x=[*values, sum(values) / 7])["x"].notes[0]
    assert not read(x=[10000001, 10000003, 10000005, 10000007, 10000004])["x"].notes


def test_a_sum_of_three_long_figures_is_a_total():
    assert read(x=[10.5, 20.1, 30.2, 60.8])["x"].height == 3


def test_random_data_keeps_every_row_and_gets_no_note():
    random = np.random.default_rng(5)
    for _ in range(300):
        rows = random.normal(random.choice([0, 5, 1e6]), 1, (random.integers(5, 15), 2))
        frame = read(x=rows)["x"]
        assert frame.height == len(rows) and not frame.notes
