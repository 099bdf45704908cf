import numpy as np

from regfuncs.cells.values import NA
from regfuncs.output.tables import Percent, PValue, Table
from regfuncs.output.terminal import LINE


def test_labels_are_set_left_and_numbers_right():
    rows = [["", "b", "p"], ["Intercept", 1.23456789, PValue(3e-9)], ["価格", NA, Percent(0.5)]]
    assert str(Table().add_text("TITLE", "title").add(rows, gap=1)).splitlines() == [
        "TITLE",
        "",
        "                 b          p",
        "-----------------------------",
        "Intercept  1.23457  3.000e-09",
        "価格          #N/A     50.00%",
    ]


def test_long_runs_of_data_are_abridged_and_say_by_how_much():
    lines = str(Table().add_columns(["n"], [np.arange(1, 1001)])).split()
    assert lines[2:] == [
        *map(str, range(1, 11)),
        "...",
        "985",
        "more",
        "rows",
        "...",
        *map(str, range(996, 1001)),
    ]


def test_a_hundred_coefficients_are_shown_whole():
    table = Table().add([["term", "b"], *([f"x{j}", 1.0] for j in range(100))])
    assert len(str(table).splitlines()) == 102


def test_wide_tables_are_folded_with_their_row_names_repeated():
    text = str(Table().add([["", *(f"column {j}" for j in range(30))], ["name", *range(30)]]))
    assert max(map(len, text.splitlines())) <= LINE
    assert text.count("name") == 3 and "column 29" in text


def test_control_characters_in_a_label_do_not_reach_the_terminal():
    assert str(Table().add([["a\x1b[2Jb\nc"]])) == "a [2Jb c"


def test_row_names_that_repeat_for_each_variable_are_shown_once():
    table = Table().add([["a", None, "b", None], ["Mean", 1, "Mean", 2]])
    assert str(table).splitlines() == ["      a  b", "----------", "Mean  1  2"]
