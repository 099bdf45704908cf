"""Finding the table among other cells, which is the same for text files and workbooks."""

import csv

import openpyxl
import pytest

from regfuncs.files.reading import read_table
from tests.cells.reading import contents, refusal

HEADER = ["Town", "Sales", "Staff"]
BODY = [["Ayr", 10.5, 3], ["Bath", 7.25, 8], ["Cork", 31, 4], ["Derry", 12, 9], ["Ely", 5, 2]]
TABLE = [HEADER, *BODY]


def columns_of(header, body):
    return {name: [row[j] for row in body] for j, name in enumerate(header)}


@pytest.fixture(params=["csv", "long.csv", "xlsx"])
def saved(request, tmp_path, monkeypatch):
    if request.param == "long.csv":
        monkeypatch.setattr("regfuncs.files.delimited.LONG_FILE_CELLS", 0)

    def saved(rows, **options):
        path = tmp_path / f"data.{request.param}"
        if request.param != "xlsx":
            with path.open("w", newline="", encoding="utf-8") as file:
                csv.writer(file).writerows(rows)
        else:
            book = openpyxl.Workbook()
            for row in rows:
                book.active.append(row)
            book.save(path)
        return read_table(path, **options)

    return saved


ABOVE = {
    "nothing": [],
    "title": [["Sales by town"]],
    "titles and a gap": [["Sales by town"], ["In thousands"], []],
    "title split by a comma": [["Sales", "by town"], ["Draft"]],
    "year": [[2020], []],
    "settings": [["Year:", 2020], ["Rows:", 5]],
    "settings and a gap": [["Year", 2020], ["Rate", 0.5], []],
    "comments": [["# exported", " by tool", " v2"], ["# rows: 5"]],
    "group header": [[None, "Results"]],
}
BELOW = {
    "nothing": [],
    "source": [["Source: Census", 2020]],
    "notes": [[], ["Notes"], ["1. Figures are rounded"], ["* estimated"]],
    "sentence": [["All figures are rounded"]],
    "total": [["Total", 65.75, 26]],
    "statistics": [[], ["Mean", 13.15, 5.2], ["Median", 10.5, 4]],
    "other table": [[], ["Costs"], ["Item", "Cost", "Count"], ["Rent", 5, 1], ["Heat", 2, 1]],
}


@pytest.mark.parametrize("width", [2, 3])
@pytest.mark.parametrize(
    ("above", "below"), [*((name, "nothing") for name in ABOVE), *(("title", name) for name in BELOW)]
)
def test_titles_and_notes_are_not_data(saved, above, below, width):
    rows = [row[:width] for row in ABOVE[above] + TABLE + BELOW[below]]
    assert contents(saved(rows).frame) == columns_of(HEADER[:width], BODY)


def test_an_unlabelled_total_goes_or_is_refused_with_the_range_above_it(saved):
    rows = [*TABLE, [], [None, 65.75, 26]]
    assert contents(saved(rows).frame) == columns_of(HEADER, BODY)
    narrow = [row[:2] for row in rows]
    assert "--range A1:B6" in str(refusal(saved, narrow))
    assert contents(saved(narrow, block="A1:B6").frame) == columns_of(HEADER[:2], BODY)


def test_empty_rows_and_columns_are_skipped_and_cells_keep_their_addresses(saved):
    rows = [[], *([None, row[0], None, *row[1:]] for row in TABLE)]
    rows.insert(4, [])
    found = saved(rows)
    assert (contents(found.frame), found.address) == (columns_of(HEADER, BODY), "B2:E8")
    rows[5][3] = "3l"
    assert "cell D6" in str(refusal(contents, saved(rows).frame))


@pytest.mark.parametrize("top", [0, 1, 3])
@pytest.mark.parametrize(
    "side", [[["Rate", 0.2], ["Cap", 9]], [["k", "v"], *[[k, k * k] for k in range(12)]]]
)
def test_cells_beyond_an_empty_column_are_unrelated(saved, side, top):
    rows = [[None] * 3, *TABLE, *[[None] * 3] * 12]
    rows = [[*row, None, *(side[i - top] if 0 <= i - top < len(side) else [])] for i, row in enumerate(rows)]
    assert contents(saved(rows, wanted=["sales"]).frame) == columns_of(HEADER, BODY)


def test_a_remark_beside_the_table_is_no_column(saved):
    rows = [[*row, "check" if row is BODY[1] else None] for row in TABLE]
    assert contents(saved(rows).frame) == columns_of(HEADER, BODY)


@pytest.mark.parametrize("units", [[None, "€", "people"], ["name", "(k€)", "(FTE)"], [None, "$", None]])
def test_a_row_of_units_is_part_of_the_header(saved, units):
    frame = saved([HEADER, units, *BODY], wanted=["Sales"]).frame
    assert contents(frame) == columns_of(HEADER, BODY) and "row 2" in frame.notes[0]


@pytest.mark.parametrize("row", range(5))
@pytest.mark.parametrize("stray", ["12O0", "about 7"])
@pytest.mark.parametrize("width", [2, 3])
def test_a_stray_cell_never_moves_the_edge_of_the_table(saved, row, stray, width):
    rows = [cells[:width] for cells in TABLE]
    rows[row + 1][1] = stray
    assert f"cell B{row + 2}" in str(refusal(contents, saved(rows, wanted=["Sales"]).frame))


def test_a_last_row_that_reads_like_a_remark_is_data_if_it_has_its_numbers(saved):
    assert saved([*TABLE, ["Rocky: The Return", 4, 1]]).frame.height == 6


def test_wanted_names_or_a_range_pick_among_tables(saved):
    rows = TABLE + BELOW["other table"]
    expected = {"Item": ["Rent", "Heat"], "Cost": [5, 2], "Count": [1, 1]}
    assert contents(saved(rows, wanted=[" cost"]).frame) == expected
    assert contents(saved(rows, wanted=["C"], suits=lambda names: "Cost" in names).frame) == expected
    assert contents(saved(rows, block="$a$9:C99").frame) == expected
    assert "--range" in str(refusal(saved, rows, block="top"))
    assert "no table" in str(refusal(saved, rows, block="X1:Y9"))


def test_without_a_header_columns_are_called_by_their_letters(saved):
    assert contents(saved(BODY, wanted=["B"]).frame) == columns_of("ABC", BODY)
    assert contents(saved(BODY, wanted=["B"], suits=lambda names: "B" in names).frame) == columns_of(
        "ABC", BODY
    )


def test_years_or_a_wanted_name_make_a_row_with_numbers_the_header(saved):
    assert list(contents(saved([["Town", 2019, 2020], *BODY]).frame)) == ["Town", "2019", "2020"]
    rows = [["Town", "Sales", 5], *BODY]
    assert "--labels" in str(refusal(saved, rows))
    assert saved(rows, wanted=["Sales"]).frame.height == saved(rows, labels=True).frame.height == 5


def test_names_of_groups_of_rows_under_an_empty_corner_are_kept(saved):
    rows = [
        [None, "a", "b"],
        ["low", 1, 2],
        [None, 3, 4],
        [None, 1, 1],
        ["high", 5, 6],
        [None, 7, 9],
        [None, 2, 2],
    ]
    assert saved(rows).frame.columns[0].levels == ("low", "high")


def test_numbers_that_stand_apart_below_are_noted_whether_read_or_not(saved):
    assert "Read row 8 as data" in saved([*TABLE, [], ["Fife", 3, 3]]).frame.notes[0]
    assert "rows 8 to 11, below" in saved(TABLE + BELOW["other table"]).frame.notes[0]


def test_groups_of_unequal_length_are_read_whole(saved):
    rows = [["a", "b", "c"], [1, 2, 3], [4, 5, 9], [7, None, None], [8, None, None]]
    assert contents(saved(rows).frame) == columns_of("abc", rows[1:])
