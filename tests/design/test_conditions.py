"""A condition as the row filter."""

import json

import numpy as np
import pandas as pd
import pytest

from regfuncs import RegfuncsError, call, fit
from regfuncs.cli import main
from tests.designs import cells, close

_rng = np.random.default_rng(3)
DATA = pd.DataFrame(
    {
        "Date": pd.date_range("2008-01-31", periods=90, freq="ME"),
        "Region": _rng.choice(["North", "South-East", "Trinidad and Tobago", "R&D (UK)"], 90),
        "Net Sales": _rng.normal(1, 1, 90).round(1),
        "Open": _rng.random(90) < 0.7,
        "x": _rng.normal(size=90),
        "y": _rng.normal(size=90),
    }
)
DATA["Year"] = DATA.Date.dt.year
DATA.loc[4, "Region"] = DATA.loc[50, "Net Sales"] = None
DATE, REGION, SALES, YEAR = DATA.Date, DATA.Region, DATA["Net Sales"], DATA.Year
TABLE = cells(DATA.assign(Date=(DATE - pd.Timestamp("1899-12-30")).dt.days.astype(float)))
CONDITIONS = {
    "Region = North": REGION == "North",
    "month(Date) = 12 or month(Date) = January": DATE.dt.month.isin([12, 1]),
    "month(Date) >= Jun and quarter(Date) < 4": DATE.dt.month.between(6, 9),
    "weekday(Date) <= Friday": DATE.dt.day_of_week <= 4,
    'region=="north"': REGION == "North",
    "Region <> South-East": REGION.notna() & (REGION != "South-East"),
    "Region = Trinidad and Tobago and x > -1": (REGION == "Trinidad and Tobago") & (DATA.x > -1),
    "(Region = R&D (UK) or Region = North) & Open": REGION.isin(["R&D (UK)", "North"]) & DATA.Open,
    "Year >= 2010 and Net Sales > 0": (YEAR >= 2010) & (SALES > 0),
    "Year = 2008 OR Year > 2012 AND x < 0": (YEAR == 2008) | (YEAR > 2012) & (DATA.x < 0),
    "not (Net Sales > 1)": SALES <= 1,
    "Net Sales > 5 or Year != 2009": YEAR != 2009,
    "Net Sales + 0.1 <= 0.3 + 0.9": SALES < 1.15,
    "(x + y)/2 < Net Sales": (DATA.x + DATA.y) / 2 < SALES,
    "abs(x) < 150%": DATA.x.abs() < 1.5,
    "Open = FALSE": ~DATA.Open,
    "Date >= 2010-03-31": DATE >= "2010-03-31",
    "Date < 31/03/2010 or Date > 1 Jan 2014": (DATE < "2010-03-31") | (DATE > "2014-01-01"),
    "Date > 40268": DATE > "2010-03-31",
    "quarter(Date) <> Q4": DATE.dt.quarter != 4,
}


def expected(rows):
    return close(np.polyfit(DATA.x[rows], DATA.y[rows], 1)[::-1])


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_condition_chooses_the_same_rows_everywhere(condition, tmp_path, capsys):
    wanted = expected(CONDITIONS[condition])
    assert fit("y ~ x", DATA, include=condition).coef == wanted
    assert [row[1] for row in call("REGCOEF", "y ~ x", TABLE, f"include={condition}")[1:3]] == wanted
    DATA.to_csv(tmp_path / "data.csv", index=False)
    for model in (["--model", "y ~ x"], ["--y", "y", "--x", "x"]):
        assert main(["regress", str(tmp_path / "data.csv"), *model, "--include", condition, "--json"]) == 0
        assert list(json.loads(capsys.readouterr().out)["coefficients"].values()) == wanted


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("Region = Nort", 'no category "Nort"'),
        ("Region <> Nort", 'no category "Nort"'),
        ("Region = North or South-East", "no column"),
        ("Region = North and Region = South-East", "No row meets"),
        ("Region > North", "only with = or <>"),
        ("Year = 2008 or Year = 2099", 'never "2099"'),
        ("Year = 2008 or 2009", "start with a column"),
        ("Year >= 2010-01-01", "holds no dates"),
        ("Date >= 2010", "2024-01-31"),
        ("Date >= 2010-13-45", "2024-01-31"),
        ("Date <= 2010-03", "2024-01-31"),
        ("Date >= 03/04/2010", "2024-01-31"),
        ("2010-01-01 <= Date", "start with a column"),
        ("Net Sales > 1,000", '"and" or "or"'),
        ("Net Sales >", "at its end"),
        ("(" * 5000 + "x > 0" + ")" * 5000, "limit"),
    ],
    ids=lambda text: text[:30],
)
def test_a_condition_in_doubt_is_refused(condition, said):
    for table in (DATA, TABLE):
        with pytest.raises(RegfuncsError, match=said):
            fit("y ~ x", table, include=condition)


def test_a_label_that_looks_like_a_condition_is_a_label():
    assert fit("y ~ x", DATA.assign(**{"x>0": DATA.Open}), include="x>0").coef == expected(DATA.Open)


def test_a_totals_row_does_not_pass_by_meeting_the_condition():
    rows = [
        ["Shop", "x", "y"],
        *([f"No. {k}", x + 9, y + 9] for k, (x, y) in enumerate(DATA[["x", "y"]].values)),
    ]
    total = ["Total", *(sum(row[j] for row in rows[1:]) for j in (1, 2))]
    assert call("REGCOEF", "y ~ x", [*rows, total], "include=x > 0")[2][1] == close(
        np.polyfit(DATA.x, DATA.y, 1)[0]
    )


def test_with_ranges_a_column_outside_them_is_refused_with_the_cure():
    with pytest.raises(RegfuncsError, match="model text"):
        fit(DATA.y, DATA.x, include="Region = North")


@pytest.mark.parametrize(
    ("condition", "words"),
    [("Year <> 2009-2011", "a range or a subtraction"), ("weekday(Date) = 1", 'It has "Mon"')],
)
def test_a_value_with_two_readings_is_refused(condition, words):
    assert words in call("REGCOEF", "y ~ x", TABLE, f"include={condition}")[0][1]
