import os
import random

import numpy as np
import pytest

import regfuncs
from regfuncs import RegfuncsError, call
from regfuncs.cells.totals import without_totals
from tests.reference import saved_cases

from .plausible import plausible_table
from .reading import beside, contents, read, refusal, refused

ROWS = [["a", 3.5, 10], ["b", 1.25, 40], ["a", 7.0, 25], ["b", 2.0, 5]]
CLEAN = {0: ["a", "b", "a", "b"], 1: [3.5, 1.25, 7, 2], 2: [10, 40, 25, 5]}
AMOUNTS = [412.55, 387.1, 455.92, 398.04, 431.77, 402.3, 376.48, 441.09, 419.63, 390.25, 408.8, 427.36]


def data(rows, ragged=False):
    return without_totals(read(x=rows)["x"], ragged=ragged)


def values(frame, j=-1):
    return [value for value in frame.columns[j].values.tolist() if value == value]


@pytest.mark.parametrize(
    "below",
    [
        [["Total", 13.75, 80]],
        [["Total", 13.8, 20]],
        [["GRAND TOTAL:", 9.9, None]],
        [["Total sales", 13.75, 80]],
        [["All", 13.75, 80]],
        [[None, "Total", 80]],
        [[None, None, None], ["Total", 13.75, 80]],
        [["Total", 13.75, 80], ["Average", 3.4375, 20], ["Max", 7, 40]],
        [["Max", 7, 40], ["Count", 4, 4], ["Mean", 3.4, 20], ["Std. dev.", 2.6, 15.8]],
    ],
)
def test_rows_that_sum_up_the_data_are_left_out_with_a_note(below):
    frame = data(ROWS + below)
    assert contents(frame) == CLEAN and frame.columns[0].levels == ("a", "b")
    assert "Left out as a totals row" in frame.notes[0]


@pytest.mark.parametrize(
    "last",
    [
        ["a", 13.5, 81],
        ["Total Recall", 4.0, 9],
        ["Average", 1.0, 2],
        ["Max", 7, 40],
        ["Min", 1.25, 5],
        ["N", 4, 4],
    ],
)
def test_an_observation_that_only_resembles_a_total_is_kept(last):
    assert data([*ROWS, last]).height == 5


@pytest.mark.parametrize("footer", [["Total", 20.75, 120], ["Average", 4.15, 24]])
def test_a_pupil_called_max_stays_above_a_total_that_counts_him(footer):
    assert values(data([*ROWS, ["Max", 7, 40], footer])) == [10, 40, 25, 5, 40]


@pytest.mark.parametrize("row", [0, 2, 4])
@pytest.mark.parametrize("figures", [[13.75, 95], [1.0, 2]])
def test_a_row_called_total_that_is_none_is_refused(row, figures):
    error = refusal(data, [*ROWS[:row], ["Total", *figures], *ROWS[row:]])
    assert f'Row {row + 1} is labelled "Total"' in str(error)


@pytest.mark.parametrize(
    "series",
    [[1, 2, 3], [0] * 9, [1, 2, 3, 6], [25, 40, 60, 125], [2, 3, 1, 4, 10], [0, 0, 1, 0, 0, 1], [2, -1, 3, -2, 2],
     [0.5, -1.2, 2.1, -0.3, 1.1], [2.0**k for k in range(50)], [1, 1, 2, 4, 8, 16, 32], [10, 20, 30, 40, 25]],
)  # fmt: skip
def test_a_series_that_adds_up_by_chance_is_kept(series):
    assert values(data(series)) == series


def test_the_centre_point_of_a_designed_experiment_is_no_mean():
    star = [[1.68179 * sign * (j == k) for k in range(3)] for j in range(3) for sign in (-1, 1)]
    assert data([[100 + x for x in row] for row in (*star, [0, 0, 0])]).height == 7


@pytest.mark.parametrize("footer", [[sum], [np.mean], [sum, np.mean]])
def test_a_match_that_cannot_be_chance_needs_no_label(footer):
    assert values(data([*AMOUNTS, *(float(compute(AMOUNTS)) for compute in footer)])) == AMOUNTS
    assert values(data([sum(AMOUNTS), *AMOUNTS])) == AMOUNTS


@pytest.mark.parametrize(
    "rows",
    [
        [12, 15, 11, 14, 13, 65],
        [*AMOUNTS, sum(AMOUNTS), max(AMOUNTS)],
        [*([k % 3 + 0.5, amount] for k, amount in enumerate(AMOUNTS)), [7.0, sum(AMOUNTS)]],
    ],
    ids=["short sum", "unknown row below the sum", "sum in one column only"],
)
def test_where_both_readings_are_plausible_the_row_is_refused(rows):
    assert "looks like a total" in str(refusal(data, rows))


@pytest.mark.parametrize(
    "names",
    [
        ("East Total", "West Total", "Grand Total"),
        ("Total", "Total", None),
        ("Subtotal", "Subtotal", "Total"),
    ],
)
def test_subtotals_between_the_rows_become_missing(names):
    rows = [
        *ROWS[:2],
        [names[0], 4.75, 50],
        *ROWS[2:],
        [names[1], 9, 30],
        *[[names[2], 13.75, 80]] * bool(names[2]),
    ]
    frame = data(rows)
    assert values(frame) == CLEAN[2] and frame.columns[0].levels == ("a", "b") and "row 3" in frame.notes[0]


def test_excels_subtotals_go_at_every_level_and_for_a_group_of_one_row():
    rows = [
        ["Region", "Town", "Sales"],
        *(
            ["East", "Ayr", 3],
            ["East", "Ayr", 4],
            [None, "Ayr Total", 7],
            ["East", "Ely", 5],
            [None, "Ely Total", 5],
        ),
        ["East Total", None, 12],
        *(["West", "Rye", 2], [None, "Rye Total", 2], ["West", "Hay", 6], [None, "Hay Total", 6]),
        ["West Total", None, 8],
        ["Grand Total", None, 20],
    ]
    assert values(data(rows)) == [3, 4, 5, 2, 6]


def test_a_total_may_stand_above_the_rows_that_it_covers():
    rows = [
        ["Total", 2020, 9],
        ["Men", 2020, 4],
        ["Women", 2020, 5],
        ["Total", 2021, 13],
        ["Men", 2021, 6],
        ["Women", 2021, 7],
    ]
    assert values(data(rows)) == [4, 5, 6, 7]


def test_ragged_samples_may_each_end_in_their_own_total():
    first, second = [12.1, 13.4, 11.7, 14.2, 15.3, 12.8], [15.2, 16.3, 17.1, 15.9, 16.6]
    frame = data(list(zip([*first, 79.5], [*second, 81.1, None], strict=True)), ragged=True)
    assert (values(frame, 0), values(frame, 1)) == (first, second)
    result = call("RF_TTEST", [*first, 79.5], [*second, 81.1], 3)
    assert [beside(result, "Observations", j) for j in (1, 2)] == [6, 5]


def test_the_row_filter_has_the_last_word():
    table = [["g", "y", "x"], *ROWS, ["Total", 1.0, 2]]
    assert refused(call("REGSTATS", "y ~ x", table), "Row 6")
    for keep in (True, False):
        result = call("REGSTATS", "y ~ x", table, None, None, None, None, [True] * 4 + [keep])
        assert beside(result, "Observations") == 4 + keep


def test_a_total_takes_its_weight_with_it_and_plain_arrays_keep_every_row():
    y, x = [*AMOUNTS, sum(AMOUNTS)], [*range(12), 66]
    assert beside(call("REGSTATS", y, x, None, None, [1] * 13), "Observations") == 12
    assert regfuncs.fit(y, x).observations == regfuncs.fit(np.array(y), np.array(x)).observations == 13


@pytest.mark.parametrize("case", saved_cases("excel_toolpak.jsonl"))
def test_no_input_that_excel_analysed_loses_a_row(case):
    given = case["input"]
    ranges = {name: given[name] for name in ("y", "x", "x1", "x2", "data") if name in given}
    ranges |= {f"group{k}": group for k, group in enumerate(given.get("groups", []))}
    for name, frame in read(aligned="y" in ranges, by_rows=False, **ranges).items():
        expected = np.array(ranges[name], float).reshape(len(ranges[name]), -1)
        np.testing.assert_array_equal([one.values for one in without_totals(frame).columns], expected.T)


def test_no_plausible_table_loses_a_row_and_hardly_any_is_refused():
    """REGFUNCS_TABLES=100000 runs the whole trial."""
    count, rng, refusals = int(os.environ.get("REGFUNCS_TABLES", 5000)), random.Random(1), 0
    for _ in range(count):
        table = plausible_table(rng)
        try:
            assert values(data(table)) == [row[-1] for row in table[1:]], table
        except RegfuncsError:
            refusals += 1
    print(f"{refusals} of {count} tables were refused")
    assert refusals <= count / 2000


def test_every_plausible_table_loses_its_labelled_total_and_nothing_else():
    rng = random.Random(2)
    for _ in range(1000):
        header, *rows = plausible_table(rng, named=True)
        total = ["Total", *(sum(column) for column in list(zip(*rows, strict=True))[1:])]
        assert values(data([header, *rows, total])) == [row[-1] for row in rows], rows
