import zipfile
from pathlib import Path

import openpyxl
import pytest
from pytest import approx

DOSES = [0, 0.1, 0.3, 1, 3, 10, 30, 100]


@pytest.fixture
def run(run):
    rows = [
        f"{dose},{10 * dose / (2 + dose)!r},{reading}"
        for dose, reading in zip(DOSES, range(1, 9), strict=True)
    ]
    Path("assay.csv").write_text("\n".join(["Dose (mg),Rate,Unknown", *rows]))
    return run


def test_a_report_has_the_curve_on_a_log_axis_and_on_one_page(run):
    result = run(
        "curvefit assay.csv --json -o out.xlsx --start Km=1 --curve", "Rate ~ michaelis(Dose (mg))"
    ).json
    figures = {row[0]: row[1] for row in result["tables"][0]["cells"]}
    assert [figures["Vmax"], figures["Km"]] == approx([10, 2])
    with zipfile.ZipFile("out.xlsx") as report:
        assert all(b"<c:logBase" in report.read(f"xl/charts/chart{number}.xml") for number in (1, 2))
    sheet = openpyxl.load_workbook("out.xlsx").active
    assert sheet.sheet_properties.pageSetUpPr.fitToPage and sheet.page_setup.fitToHeight in (None, 1)


@pytest.mark.parametrize("readings", ["1,2,3", "Unknown"])
def test_readings_are_typed_or_a_column(run, readings):
    result = run(
        f"inverse assay.csv --json --new-y {readings} --model", "Rate = a*Dose (mg)/(b + Dose (mg))"
    ).json
    assert [row[1] for row in result["tables"][0]["cells"][1:4]] == approx([2 / 9, 4 / 8, 6 / 7])
