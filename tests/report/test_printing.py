import numpy as np
import openpyxl
import pytest
from openpyxl.utils import range_boundaries

from regfuncs.functions import TOOLS
from regfuncs.report import write_report

from .examples import DIAMONDS, random_model


def first_sheet_of(tool, path, **arguments):
    write_report(TOOLS[tool].run(arguments), path / "report.xlsx")
    return openpyxl.load_workbook(path / "report.xlsx").worksheets[0]


def print_areas(sheet):
    return sorted(range_boundaries(area.split("!")[1]) for area in sheet.print_area.split(","))


def test_the_regression_table_and_its_charts_print_on_separate_pages(tmp_path):
    sheet = first_sheet_of("regress", tmp_path, y="Price ~ .", x=DIAMONDS)
    (_, _, table_right, table_bottom), *_, (left, _, _, bottom) = print_areas(sheet)
    assert table_bottom == max(cell.row for cell in sheet["A"] if cell.value is not None)
    assert 9 <= table_right < left
    assert all(chart.anchor._from.col >= left - 1 and chart.anchor.to.row < bottom for chart in sheet._charts)


def test_a_comparison_prints_on_one_page_and_names_its_favourite(tmp_path):
    sheet = first_sheet_of("compare", tmp_path, y=["Price ~ Color", "Price ~ Color + Quality"], x=DIAMONDS)
    assert len(print_areas(sheet)) == 1 and not sheet.row_breaks.brk
    assert 'BIC favours "Color + Quality", with a probability of 99.9%.' in [
        cell.value for cell in sheet["A"]
    ]


def heights(sheet, top, bottom):
    return sum((sheet.row_dimensions[row].height or 15) * 4 / 3 for row in range(top, bottom + 1))


def reports():
    for columns in (1, 4, 13, 17, 22):
        y, x = random_model(columns, 60, columns)
        yield "regress", {"y": y, "x": x}
        yield "anova2", {"data": x if columns > 1 else np.c_[x, y]}
    yield "histogram", {"data": y, "bins": np.linspace(y.min(), y.max(), 70)}
    yield "compare", {"y": y, "x": x[:, :7]}


@pytest.mark.parametrize(("tool", "arguments"), list(reports()))
def test_no_page_ends_within_a_chart_or_just_after_a_heading(tmp_path, tool, arguments):
    written = write_report(TOOLS[tool].run(arguments), tmp_path / "report.xlsx")
    for sheet, one in zip(openpyxl.load_workbook(tmp_path / "report.xlsx"), written, strict=True):
        runs = [(c.anchor._from.col + 1, c.anchor._from.row + 1, c.anchor.to.row + 1) for c in sheet._charts]
        runs += [(b.column + 1, b.row + 1, b.row + 4) for b in one.table.blocks if b.role == "heading"]
        for column, first, last in runs if sheet.page_setup.fitToHeight == 0 else ():
            ((left, top, right, bottom),) = [
                area
                for area in print_areas(sheet)
                if area[0] <= column <= area[2] and area[1] <= first <= area[3]
            ]
            # At 96 pixels an inch, within the margins of the shorter of A4 and Letter.
            page = (1046, 698) if sheet.page_setup.orientation == "landscape" else (740, 960)
            widths = {
                j: d.width * 7 for d in sheet.column_dimensions.values() for j in range(d.min, d.max + 1)
            }
            width = sum(widths.get(j, 64) for j in range(left, right + 1))
            assert last <= bottom
            assert heights(sheet, top, last) <= page[1] * max(width / page[0], 1)


@pytest.mark.parametrize("columns", [1, 2, 7, 20])
def test_a_long_listing_repeats_its_header_and_no_slice_of_a_chart(tmp_path, columns):
    y, x = random_model(0, 200, columns)
    sheet = first_sheet_of("regress", tmp_path, y=y, x=x)
    (row,) = [cell.row for cell in sheet["A"] if cell.value == "Observation"]
    assert sheet.print_title_rows == f"${row}:${row}"
    assert not any(chart.anchor._from.row < row <= chart.anchor.to.row + 1 for chart in sheet._charts)
