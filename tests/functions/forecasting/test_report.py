"""AirPassengers, from a file of two columns to a charted forecast."""

from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
from pytest import approx

from regfuncs import RegfuncsError
from regfuncs.cli import main
from regfuncs.functions import TOOLS
from tests.report.workbooks import charts, plotted, written

RUNS = 80


def test_one_command_gives_one_page_with_dates_and_a_chart(air, r, tmp_path, capsys):
    air.to_csv(data := tmp_path / "air.csv", index=False)
    report = tmp_path / "out.xlsx"
    assert not main(["forecast", str(data), "--y", "Passengers", "--horizon", "12", "-o", str(report)])
    assert "1961-12-01" in capsys.readouterr().out
    [sheet] = openpyxl.load_workbook(report).worksheets
    rows = [row[:4] for row in sheet.values if isinstance(row[0], datetime)]
    assert [row[0] for row in rows] == [datetime(1961, month, 1) for month in range(1, 13)]
    assert list(rows[0][1:]) == approx(r["lagged"][0])
    assert sheet.sheet_properties.pageSetUpPr.fitToPage and sheet.page_setup.fitToHeight in (None, 1)

    actual, fit, line, band = plotted(sheet, charts(report)[0])
    assert actual == [list(air.Month), r["y"]]
    assert fit[1][0] is None and np.array(fit[1][1:]) == approx(r["y"][1:], rel=0.15)
    assert line == [[row[0] for row in rows], [row[1] for row in rows]]
    assert band[1] == [*(row[2] for row in rows), None, *(row[3] for row in rows)]


def test_a_long_forecast_is_listed_whole_on_a_second_sheet(air, tmp_path):
    air.to_csv(data := tmp_path / "air.csv", index=False)
    report = tmp_path / "out.xlsx"
    options = ["--model", "Passengers ~ trend()", "--horizon", "40", "--holdout", "1"]
    assert not main(["forecast", str(data), *options, "-o", str(report)])
    page, listing = openpyxl.load_workbook(report).worksheets
    assert sum(isinstance(row[0], datetime) for row in listing.values) == 41
    assert any("no better" in str(row[0]) for row in page.values)


def test_untidy_series_give_a_report_or_a_sentence(tmp_path):
    rng, made = np.random.default_rng(1), 0
    models = [
        None,
        None,
        None,
        "y ~ trend()",
        "sqrt(y) ~ lag(y)",
        "diff(log(y)) ~ lag(y, 2)*trend()",
        "y ~ 0",
    ]
    for _ in range(RUNS):
        count, step = rng.choice([3, 8, 30, 70]), rng.choice(["MS", "QE", "YE", "W", "D", "B", "6h"])
        y = rng.choice([0, 30]) + rng.normal(size=count).cumsum()
        y = np.where(rng.random(count) < rng.choice([0, 0.1]), np.nan, y.round(rng.choice([-1, 3])))
        table = pd.DataFrame({"Date": pd.date_range("1990-01-01", periods=count, freq=step), "y": y})
        table = table.assign(y=table.y * rng.choice([1, 1, 1e-100, 1e100]))
        table = table.sample(frac=rng.choice([1, 1, 0.9]), random_state=1)
        model, horizon, holdout = rng.choice(models), rng.choice([None, 1, 13]), rng.choice([None, 1, 5])
        data = {"y": model, "x": table} if model else {"y": table.y, "x": table.Date}
        try:
            tables = TOOLS["forecast"].run(data | {"horizon": horizon, "holdout": holdout})
        except RegfuncsError as error:
            assert len(str(error)) <= 255
            continue
        made += bool(charts(written(tmp_path, *tables)))
        for _, _, value, lower, upper in tables[0].result.paths:
            assert (lower <= value).all() and (value <= upper).all()
    assert made > RUNS / 3
