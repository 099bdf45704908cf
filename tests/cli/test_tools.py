from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from scipy import stats

from regfuncs.functions import TOOLS

PAIR = "diamonds.csv --x1 Color --x2 Quality"
EXAMPLES = {
    "regress": "diamonds.csv --y Price",
    "compare": "diamonds.csv --y Price --splits 20",
    "table": "diamonds.csv --model Price~Color --model Price~Color+Quality",
    "forecast": "diamonds.csv --y Price --holdout 2",
    "predict": "diamonds.csv --y Price --new-x 7,5",
    "terms": "diamonds.csv --y Price --type 1",
    "effects": "diamonds.csv --y Price --predictor Color --at Quality=5",
    "test": "diamonds.csv --y Price --hypothesis Color=Quality",
    "curvefit": "diamonds.csv --curve Price~power(Color) --new-x 4,6",
    "inverse": "diamonds.csv --y Price --x Color --new-y 40,50",
    "logistic": "stones.csv --y Keep --x Weight",
    "poisson": "diamonds.csv --y Price --exposure Color",
    "anova1": "diamonds.csv",
    "anova2": "diamonds.csv",
    "anova2-replicated": "diamonds.csv --range A1:C11 --rows-per-sample 5",
    "correlation": "stones.csv",
    "covariance": "stones.csv",
    "describe": "stones.csv --largest 2",
    "exponential-smoothing": "diamonds.csv --data Price --damping 0.5",
    "fourier": "diamonds.csv --data Price --inverse",
    "ftest": PAIR,
    "histogram": "diamonds.csv --data Price --pareto --cumulative",
    "moving-average": "diamonds.csv --data Price --standard-errors",
    "random": "--distribution normal --count 5 --parameter1 -1e-3",
    "rank": "diamonds.csv",
    "sample": "stones.csv --data Name --method random --n 3 --no-replace",
    "ttest-equal": PAIR,
    "ttest-paired": PAIR,
    "ttest-unequal": PAIR,
    "ztest": f"{PAIR} --variance1 4 --variance2 5",
}


def cells(outcome):
    return outcome.json["tables"][0]["cells"]


@pytest.mark.parametrize("command", TOOLS)
def test_every_tool_has_help_and_writes_the_table_that_it_prints(run, command):
    assert TOOLS[command].function.summary.split()[-1] in run(f"{command} --help").out
    printed = cells(run(f"{command} {EXAMPLES[command]} --json -o r.xlsx"))
    if command == "table":  # Its report has notes of its own, which explain the stars.
        printed = printed[: printed.index([None] * 3)]
    sheet = openpyxl.load_workbook("r.xlsx").worksheets[0]
    assert [
        [sheet.cell(i, j).value for j in range(1, len(printed[0]) + 1)] for i in range(1, len(printed) + 1)
    ] == printed
    status, out, err = run(f"{command} {EXAMPLES[command]}")
    assert (status, err) == (0, "") and len(out.splitlines()) > 5


def test_columns_and_options_reach_a_tool(run):
    data = pd.read_csv("diamonds.csv")
    rows = {row[0]: row[1] for row in cells(run(f"ttest-paired {PAIR} --difference -1 --json"))}
    assert rows["t Stat"] == pytest.approx(stats.ttest_rel(data.Color + 1, data.Quality).statistic)


def test_data_defaults_to_every_column_that_has_values_and_says_which(run):
    result = run("describe stones.csv --json").json
    assert result["columns"] == {"data": ["Color", "Quality", "Price", "Name", "Weight", "Keep"]}
    assert 'Skipped "Empty": no values.' in result["notes"]


@pytest.mark.parametrize("bins", ["-5,2,3", "-5;2;3", "-5 --bins 2,3", "Edges"])
def test_bins_may_be_typed_or_named(run, bins):
    Path("h.csv").write_text("Value,Edges\n1,-5\n2,2\n3,3\n4,\n2.5,\n")
    rows = cells(run(f"histogram h.csv --data Value --json --bins {bins}"))
    assert [row[:2] for row in rows[1:5]] == [[-5, 0], [2, 2], [3, 2], ["More", 1]]


def test_outcomes_may_be_typed_as_rows_with_no_file(run):
    line = "random --distribution discrete --count 50 --json --outcomes"
    assert {row[0] for row in cells(run(line, "7, 0.5; 9, 0.5"))} == {7, 9}
    assert "give a file" in run(line, "Outcome").refusal


def test_compare_takes_a_model_for_each_option(run):
    rows = cells(
        run("compare diamonds.csv --json --splits 20 --model Price~Color --model Price~Color+Quality")
    )
    assert rows[1][rows[0].index("Delta BIC")] == pytest.approx(13.083, abs=1e-3)


def test_abridged_output_says_how_to_see_it_all(run):
    line = "random --distribution uniform --count 500"
    assert "485 more rows" in run(line).out and "-o report.xlsx" in run(line).out
    assert len(cells(run(f"{line} --json"))) == 500


@pytest.mark.parametrize("command", ["anova2", "fourier --data b"])
def test_a_gap_is_named_by_its_row_in_the_file(run, tmp_path, command):
    (tmp_path / "gap.csv").write_text("n,a,b\np,1,1\n\nq,2,2\nr,3,\ns,4,4\n")
    assert "row 5" in run(command, "gap.csv").refusal


def test_predict_takes_typed_rows_or_a_file_with_its_columns_in_any_order(run):
    Path("new.csv").write_text("Name,quality,Color\nfirst,5,7\nsecond,7,3\n")
    for new in ("7,5;3,7", "new.csv"):
        _, *rows = cells(run(f"predict diamonds.csv --y Price --new-x {new} --json"))
        # Excel's TREND for the first two diamonds.
        assert [row[0] for row in rows] == pytest.approx([54.81049962482859, 42.746177132655426])


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["north,2024-01-11"], [20]),
        (['"Ayr, South", 11 Jan 2024; North,2024-01-02'], [120, 2]),
        (["north,01/02/2024", "--dates", "dmy"], [62]),
        (["north,01/02/2024", "--dates", "mdy"], [2]),
    ],
)
def test_predict_takes_typed_categories_and_dates(run, typed, expected):
    shops = {"north": 0, '"Ayr, South"': 100}
    lines = [
        f"{shop},2024-01-0{day},{base + 2 * (day - 1)}" for shop, base in shops.items() for day in (1, 2, 4)
    ]
    Path("shops.csv").write_text("\n".join(["Shop,Day,y", *lines]))
    _, *rows = cells(run("predict shops.csv --y y --json --new-x", *typed))
    assert [row[0] for row in rows[: len(expected)]] == pytest.approx(expected)


def test_new_rows_that_are_neither_cells_nor_a_file_are_refused_by_name(run):
    assert "no file" in run("predict diamonds.csv --y Price --new-x absent.csv").refusal
    assert '"5x"' in run("predict diamonds.csv --y Price --new-x 7,5x").refusal


def test_the_file_of_new_rows_keeps_its_notes_and_is_never_written_over(run):
    pd.DataFrame({"Name": ["a", "b", "Total"], "Color": [7, 3, 10], "Quality": [5, 7, 12]}).to_excel(
        "new.xlsx", index=False
    )
    command, before = "predict diamonds.csv --y Price --new-x new.xlsx", Path("new.xlsx").read_bytes()
    assert "totals row" in " ".join(run(f"{command} --json").json["notes"])
    assert "is the input file" in run(f"{command} -o new.xlsx --force").err
    assert Path("new.xlsx").read_bytes() == before


def test_predict_takes_new_weights_typed_or_from_the_new_rows(run, tmp_path):
    (tmp_path / "new.csv").write_text("Color,Weight,Other\n7,2,2\n3,0.5,0.5\n")
    command = "predict stones.csv --y Price --x Color --weights Weight --new-x"
    assert "add --new-weights=W" in " ".join(run(f"{command} 7;3").out.split())
    ways = ["new.csv", "new.csv --new-weights Other", "7;3 --new-weights 2,0.5"]
    first, *others = (run(f"{command} {way} --json").json["tables"][0]["cells"][1:3] for way in ways)
    assert [[row[:7] for row in rows] for rows in others] == [[row[:7] for row in first]] * 2
    assert first[0][4] < first[0][2]


def test_compare_offers_max_terms_as_a_flag(run):
    command = "compare diamonds.csv --range A1:C5 --y Price"
    assert "add --max-terms=1" in run(command).refusal
    assert "at most 1 term" in run(f"{command} --max-terms=1").out


def test_a_verdict_names_the_files_row(run, tmp_path):
    rows = "".join(f"{i},{90 if i == 6 else i + i % 3}\n" for i in range(1, 15))
    (tmp_path / "slip.csv").write_text(f"Readings\n\nx,y\n{rows}")
    assert "row 9 of the file (observation 6)" in str(run("regress slip.csv --y y --json").json)


@pytest.mark.parametrize("named", ["--y Price --y Quality --x Color", "--model Price,Quality~Color"])
def test_a_table_takes_several_responses_and_groups(run, named):
    header, _, _, slopes, *_ = cells(run(f"table stones.csv {named} --by Weight --json"))
    rows = pd.read_csv("stones.csv").query("Weight == 2")
    expected = stats.linregress(rows.Color, rows.Quality).slope
    assert slopes[header.index("2: Quality")] == pytest.approx(expected)
