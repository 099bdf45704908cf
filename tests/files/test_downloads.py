"""Made-up files in the layouts that public sources and survey tools use."""

import random
import re
import shlex

import pytest

from regfuncs import RegfuncsError
from regfuncs.files.reading import read_table
from tests.cells.reading import contents, refusal
from tests.files.test_excel import workbook

X = [1, 2, 4, 3, 7, 6]
Y = [3.1, 4.8, 9.25, 7.2, 14.9, 13.3]


def lines(pattern):
    return "".join(pattern.format(i=i, x=x, y=y) + "\n" for i, (x, y) in enumerate(zip(X, Y, strict=True), 1))


def across(values, mark=","):
    return mark.join(map(str, values))


YEARS = across(range(2011, 2017))
COMMENTS = "".join(f'# remark {i}, on "this"{" word" * (i % 7)}\n' for i in range(300))

# The text, the names of x and y, and what the notes must say.
LAYOUTS = {
    "survey": (
        "Id,Town,Q1,Q2\nId,Which town?,How many in 2020?,How much?\n"
        + across(f'"{{""ImportId"":""QID{i}""}}"' for i in range(4))
        + "\n"
        + lines("r{i},Ayr,{x},{y}"),
        ["Q1", "Q2"],
        ["rows 2 to 3"],
    ),
    "prices": (
        "Price,Close,Open\nTicker,ABC,ABC\nDate,,\n" + lines("2024-01-0{i},{x},{y}"),
        ["Close", "Open"],
        ["rows 2 to 3"],
    ),
    "prices of two shares": (
        "Price,Close,Close\nTicker,ABC,XYZ\nDate,,\n" + lines("2024-01-0{i},{x},{y}"),
        ["Close ABC", "Close XYZ"],
        ["rows 2 to 3"],
    ),
    "groups of columns": (
        ",Before,,After,\nTown,n,Sales,n,Sales\n" + lines("t{i},1,{x},2,{y}"),
        ["Sales Before", "Sales After"],
        [],
    ),
    "years over groups of columns": (
        ",2019,,2020,\nTown,n,Sales,n,Sales\n" + lines("t{i},1,{x},2,{y}"),
        ["Sales 2019", "Sales 2020"],
        [],
    ),
    "series with its description": (
        "Title,Output,Prices\nCDID,AB,CD\nPreUnit,,\nUnit,m,m\nRelease date,28-06-2024,28-06-2024\n"
        "Next release,30 September 2024,30 September 2024\nImportant notes,,\n" + lines("200{i},{x},{y}"),
        ["Output", "Prices"],
        ["rows 2 to 7"],
    ),
    "one series with its description": (
        "Title,Output\nCDID,AB\nUnit,m\nRelease date,28-06-2024\nImportant notes,\n" + lines("{x},{y}"),
        ["Title", "Output"],
        ["rows 2 to 5"],
    ),
    "comments and spaces": (COMMENTS + lines("  {x}   0   {y}"), ["A", "C"], ["rows 1 to 300"]),
    "names in a comment": (COMMENTS + "# year  mean\n" + lines(" {x}  {y}"), ["year", "mean"], ["1 to 300"]),
    "names and units in comments": ("#YY WSPD\n#yr m/s\n" + lines("{x} {y}"), ["YY", "WSPD"], ["row 2"]),
    "comments and commas": (COMMENTS + "x,y\n" + lines("{x},{y}"), ["x", "y"], ["rows 1 to 300"]),
    "prose and spaces": (
        "Mean values at station 5 since 1990\n\nx y\n"
        + lines("{x} {y}")
        + "\nDivide by 100 to get degrees\n",
        ["x", "y"],
        ["row 1, above", "row 11, below"],
    ),
    "monthly and yearly": (
        "Made from the 2024 database, by us\n\n,x,y\n"
        + lines("20200{i},  {x},  {y}")
        + "\n Annual Factors: January-December\n,x,y\n2019,40,20\n2020,50,31\n\nCopyright 2024 Us\n",
        ["x", "y"],
        ["row 1, above", "rows 11 to 16, below"],
    ),
    "a second table under years": (
        "Town,2019,2020\n" + lines("t{i},{x},{y}") + "\nCosts\nTown,2019,2020\nAyr,4,5\nEly,6,1\n",
        ["2019", "2020"],
        ["rows 9 to 12, below"],
    ),
    "countries by years": (
        '"Data Source","Indicators",\n\n"Last Updated Date","2024-06-28",\n\n"Name","Code","1960","1961","1962",\n'
        + lines('"Land {i}, Rep.","L{i}","","{x}","{y}",'),
        ["1961", "1962"],
        ["rows 1 to 3, above"],
    ),
    "tabs after a packed key": (
        "freq,unit,geo\\TIME\t2019 \t2020 \n" + lines("A,PC,L{i}\t{x} \t{y} "),
        ["2019", "2020"],
        [],
    ),
    "a place above its readings": (
        "latitude,longitude,zone\n52.5,13.4,GMT\n\ntime,x,y\n" + lines("2024-01-0{i}T00:00,{x},{y}"),
        ["x", "y"],
        ["rows 1 to 2, above"],
    ),
    "many settings": (
        "".join(f"Setting {i},{i}\n" for i in range(40)) + "t,x,y\n" + lines("{i},{x},{y}"),
        ["x", "y"],
        ["rows 1 to 40, above"],
    ),
    "several answers in a cell": ("Likes,x,y\n" + lines("tea;jam,{x},{y}"), ["x", "y"], []),
    "commas in names and numbers": (
        "x, kg;y, m\n" + lines("{x};{y}").replace(".", ","),
        ["x, kg", "y, m"],
        [],
    ),
    "footnotes under the columns": (
        "day,x,y\n" + lines("{i},{x},{y}") + ",The last x is an estimate,The last y is provisional\n",
        ["x", "y"],
        ["row 8, below"],
    ),
    "numbered footnotes": (
        "x,y\n" + lines("{x},{y}") + "\n1,Figures are rounded\n2,The last is provisional\n",
        ["x", "y"],
        ["rows 9 to 10, below"],
    ),
    "cells beside": ("x,y,,Rate,0.2\n" + lines("{x},{y}"), ["x", "y"], ["D1:E1, beside"]),
    "variables in rows": (f"Sales by year\n\nx,{across(X)}\ny,{across(Y)}\n", ["x", "y"], []),
    "series in rows": (
        f"Country Name,Series Name,Series Code,{YEARS}\nPeru,x,A.B,{across(X)}\nPeru,y,C.D,{across(Y)}\n"
        "\nData from database: Indicators\n",
        ["x", "y"],
        ["column A", "column C"],
    ),
}


@pytest.fixture(params=["short", "long"])
def read(tmp_path, request, monkeypatch):
    if request.param == "long":
        monkeypatch.setattr("regfuncs.files.delimited.LONG_FILE_CELLS", 0)

    def read(text, *wanted, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return read_table(tmp_path / "data.csv", wanted=wanted, **options).frame

    return read


def offers(error):
    return re.findall(r"--range ([A-Z]+\d+:[A-Z]+\d+)", str(error))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_named_columns_are_read_whole_and_the_rest_is_reported(read, layout):
    text, names, said = LAYOUTS[layout]
    frame = read(text, *names)
    assert [contents(frame)[name] for name in names] == [X, Y]
    assert all(words in " ".join(frame.notes) for words in said), frame.notes


@pytest.mark.parametrize("layout", [name for name in LAYOUTS if not re.search("in rows|shares", name)])
def test_the_same_table_is_found_when_no_column_is_named(read, layout):
    text, names, _ = LAYOUTS[layout]
    assert [contents(read(text))[name] for name in names] == [X, Y]


def test_the_dates_of_a_price_download_have_their_own_name(read):
    assert list(contents(read(LAYOUTS["prices"][0], "Date", "Close"))) == ["Date", "Close", "Open"]


def test_years_across_the_top_are_called_year(read):
    assert contents(read(LAYOUTS["series in rows"][0], "Year", "y"))["Year"] == list(range(2011, 2017))


def test_a_variable_in_the_first_row_is_no_header(read):
    assert contents(read("y,3,5,4\nShop,n,s,n\nx,1,2,7\n", "y"))["y"] == [3, 5, 4]


def test_a_figure_under_an_empty_row_is_not_dropped_unasked(read):
    assert offers(refusal(read, "x,y\n1,2\n2,5\n3,4\n\nunknown,3\n")) == ["A1:B4", "A1:B6"]


def test_a_fault_among_variables_in_rows_has_its_own_address(read):
    assert "cell D2" in str(refusal(contents, read("x,1,2,3,4,5\ny,4,5,1O,3,2\n", "x", "y")))


def test_a_name_that_comes_in_several_rows_is_no_variable(read):
    assert "y" not in contents(read("Land,Series,a,b\nPeru,y,1,2\nChad,y,3,4\nChad,x,5,6\n", "y"))


@pytest.mark.parametrize(
    "row",
    ["Dune: Part Two,9,NA,30", "Notes on a Scandal,9,,", "The Third Man,,,", "Zed,,,", "*batteries,9,1,2"],
)
@pytest.mark.parametrize("place", [0, 3, 6])
def test_a_row_with_an_odd_name_or_gaps_is_data(read, row, place):
    body = lines("Film {i},{x},1,{y}").splitlines()
    body.insert(place, row)
    assert read("\n".join(["Film,x,z,y", *body])).height == 7


@pytest.mark.parametrize(
    "below",
    [
        ",estimate,provisional\n",
        "\nu,absent,ill\nv,8,9\n",
        "\nSlope,2.1,,\n",
        "t,x,y\na,8,9\nb,1,1\n",
        "\nt,x,y\na,8,9\nb,1,1\n",
    ],
)
def test_a_doubtful_end_is_refused_with_the_range_that_settles_it(read, below):
    text = (
        "t,x,y"
        + ",z" * below.count("Slope")
        + "\n"
        + lines("t{i},{x},{y}" + ",1" * below.count("Slope"))
        + below
    )
    first, _ = offers(refusal(read, text, "x", "y"))
    assert contents(read(text, "x", "y", block=first))["y"] == Y


def test_groups_of_any_length_are_read_across_spacer_columns(read):
    expected = {"A": [1, 2, 3, None], "B": [2, 3, 4, 5], "C": [3, 9, None, None]}
    assert contents(read("A,,B,,C\n1,,2,,3\n2,,3,,9\n3,,4,,\n,,5,,\n")) == expected


@pytest.mark.parametrize("wanted", [(), ("A", "C")])
def test_blocks_that_could_be_one_table_are_refused_with_the_range_of_both(read, wanted):
    text = "A,B,,C\n1,2,,3\n2,3,,9\n3,4,,\n7,5,,\n"
    both = offers(refusal(read, text, *wanted))[-1]
    assert list(contents(read(text, *wanted, block=both))) == ["A", "B", "C"]


def test_a_column_on_another_sheet_is_pointed_to(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Old=[["x"], [1], [2]], **{"New one": [["y"], [3], [5]]})
    cure = str(refusal(read_table, path, wanted=["y"], sheet="Old")).partition("Give ")[2]
    assert shlex.split(cure.rstrip(".")) == ["--sheet", "New one"]
    for sheet in (None, "Old"):
        message = str(refusal(read_table, path, wanted=["x", "y"], sheet=sheet))
        assert '"x" is on the sheet "Old", but "y" is on the sheet "New one"' in message


@pytest.mark.parametrize("seed", range(4))
def test_no_row_with_a_number_is_lost_whatever_surrounds_the_table(read, seed):
    rng, read_whole = random.Random(seed), 0
    names = [
        "Ayr",
        "Dune: Part Two",
        "Notes on a Scandal",
        "#1 Crush",
        "A very long name of a film",
        "",
        "Source",
    ]
    for _ in range(100):
        width = rng.randint(1, 4)
        body = [
            [
                rng.choice(names),
                *(rng.choice([rng.uniform(-9, 9), 2019, 2020, 7, "", "NA"]) for _ in range(width)),
            ]
            for _ in range(rng.randint(3, 9))
        ]
        body[rng.randrange(len(body))][1] = 0.5
        above = rng.choice(["", "Sales\n", "Sales in 2020\n\n", "Rows:,5\n", "# by us, today\n"])
        below = rng.choice(["", "Source: us\n", "\nRounded\n", "\nCosts\na,b\n1,2\n3,4\n"])
        text = above + "\n".join(map(across, [["Name", *"wxyz"[:width]], *body])) + "\n" + below
        try:
            found = contents(read(text, "w"))["w"]
        except RegfuncsError:
            continue
        read_whole += 1
        assert [cell for cell in found if cell is not None] == [
            row[1] for row in body if not isinstance(row[1], str)
        ], text
    assert read_whole > 90
