"""A sheet written from the top down: prose, and our results beside Excel's and the expected ones."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.utility import xl_cell_to_rowcol

from regfuncs.output.blocks import Day, Percent
from regfuncs.report import printing
from regfuncs.report.styles import RULE

from . import formulas
from .checks import add_check
from .data import Rows
from .sheet import LABEL_WIDTH, NUMBER_WIDTH, Area, Sheet

PROSE_COLUMNS, FORMULA_COLUMNS = 9, 6
PRINTED_COLUMNS = 13  # More would shrink the text past reading. Only the simulation's raw draws lie beyond.
PANEL_TITLES = {"ours": "regfuncs", "native": "Excel", "expected": "Expected"}


class Page(Sheet):
    """`ours` is always a regfuncs formula and `native` one of Excel's own; in braces, it is an array formula.

    The cached result of ours is what regfuncs returns. That of a native formula is the expected value.
    """

    def __init__(self, workbook: Workbook, name: str, title: str, sheets: Mapping[str, Sheet]) -> None:
        super().__init__(workbook, name)
        self.title, self.sheets = title, sheets
        self.verdicts: list[str] = []
        self.worksheet.hide_gridlines(2)
        self.worksheet.set_column(0, 0, LABEL_WIDTH)
        self.worksheet.set_column(1, 60, NUMBER_WIDTH)
        self.worksheet.set_row(0, 30)
        self.put(0, 0, title, "title")
        self.row = 1

    def heading(self, text: str) -> None:
        self.worksheet.set_row(self.row + 1, 21)
        self.put(self.row + 1, 0, text, "heading")
        self.together.append(range(self.row + 1, self.row + 6))
        self.row += 2

    def prose(self, text: str) -> None:
        self.merge(Area(self.name, self.row, 0, 1, PROSE_COLUMNS), text, "prose")
        self.row += 1

    def inputs(self, header: Sequence[str], rows: Rows) -> Area:
        """Cells for the reader to change."""
        self._header(header, self.row + 1)
        area = self.put_rows(self.row + 2, 0, rows, "input")
        self.row += len(rows) + 3
        return area

    def table(self, ours: str, expected: Rows, origin: str, *, labels: Sequence[Any] = ()) -> Area:
        """A function's whole table, with the expected one below it."""
        self.show_formula("ours", f"{{{ours}}}")
        top, left = self.row, int(bool(labels))
        rows = list(map(list, self.run(ours)))
        for row, like in zip(rows, expected, strict=False):  # A date or a percentage is shown as expected.
            for j, value in enumerate(like):
                row[j] = type(value)(row[j]) if isinstance(value, Day | Percent) else row[j]
        result = self.put_rows(top, left, rows, "ours", ours)
        corner = result.cell(result.height + 2)
        self.put(corner.top - 1, 0, PANEL_TITLES["expected"], "note")
        wanted = self.put_rows(corner.top, corner.left, expected, "expected")
        for start in (top, wanted.top) if labels else ():
            self.put_rows(start + 1, 0, [[label] for label in labels[1:]])
            self.put(start, 0, labels[0], "header")
        self.row = wanted.top + wanted.height
        self._conclude([replace(result, height=wanted.height, width=wanted.width)], wanted, origin)
        return result

    def panels(
        self,
        labels: Sequence[Any],
        header: Sequence[str],
        expected: Rows,
        origin: str,
        *,
        ours: str = "",
        native: str | Sequence[str] = "",
    ) -> Area:
        """Arrays side by side. `native` may be a formula for each column. Returns the last one calculated."""
        natives = [native] if isinstance(native, str) else native
        for kind, formula in [("ours", ours), *(("native", each) for each in natives)]:
            if formula:
                self.show_formula(kind, f"{{{formula}}}")
        kinds = [*["ours"] * bool(ours), *["native"] * bool(native), "expected"]
        top, width = self.row + 2, len(header)
        self.together.append(range(top - 2, top + 1))
        self._header([labels[0], *list(header) * len(kinds)], top - 1)
        self.put_rows(top, 0, [[label] for label in labels[1:]])
        *results, wanted = areas = [
            Area(self.name, top, 1 + k * width, len(expected), width) for k in range(len(kinds))
        ]
        for kind, area in zip(kinds, areas, strict=True):
            self.merge(replace(area, top=top - 2, height=1), PANEL_TITLES[kind], kind, align="center")
            if kind == "ours":
                self.put_rows(top, area.left, self.run(ours), formula=ours)
            elif kind == "expected" or isinstance(native, str):
                self.put_rows(top, area.left, expected, formula=natives[0] * (kind == "native"))
            else:
                for j, formula in enumerate(natives):
                    self.put_rows(top, area.left + j, [[row[j]] for row in expected], formula=formula)
        self.row = top + len(expected)
        self._conclude(results, wanted, origin)
        return results[-1]

    def start_figures(self, origin: str) -> None:
        """The head of a table with one `figure` to a row."""
        self.together.append(range(self.row, self.row + 3))
        self.put(self.row, 0, f"Expected values: {origin}.", "note")
        self.row += 1
        self.put(self.row, 0, "Figure", "header")
        for j, (kind, title) in enumerate(PANEL_TITLES.items(), 1):
            self.put(self.row, j, title, kind)
        self.merge(Area(self.name, self.row, 4), "Check", "header", align="center")
        self.merge(Area(self.name, self.row, 5, 1, FORMULA_COLUMNS), "Formulas", "header", indent=1)
        self.row += 1

    def figure(
        self,
        label: str,
        expected: float,
        ours: str = "",
        native: str = "",
        *,
        places: int | None = None,
    ) -> Area:
        """With `places`, the expected value is rounded to that many. Returns the last cell calculated."""
        row, results = self.row, []
        self.put_rows(row, 0, [[label, None, None]])
        if ours:
            results.append(self.put(row, 1, self.run(ours)[0][0], formula=ours))
        if native:
            over = Area(self.name, row, 2) if native.startswith("{") else None
            results.append(self.put(row, 2, expected, formula=native, over=over))
        wanted = self.put(row, 3, expected, "cell" if places is None else "as printed")
        self.verdicts.append(add_check(self, wanted.cell(0, 1), results, wanted, places))
        text = "\n".join(filter(None, [ours, native]))
        self.merge(Area(self.name, row, 5, 1, FORMULA_COLUMNS), text, "code", bottom=1, bottom_color=RULE)
        self.row += 1
        return results[-1]

    def _header(self, labels: Sequence[str], row: int) -> None:
        for j, label in enumerate(labels):
            self.put(row, j, label, "header")

    def show_formula(self, kind: str, formula: str) -> None:
        self.together.append(range(self.row, self.row + 2))
        self.put(self.row, 0, f"{PANEL_TITLES[kind]} formula", "note")
        self.merge(Area(self.name, self.row, 1, 1, FORMULA_COLUMNS + 4), formula, "code")
        self.row += 1

    def _conclude(self, results: Sequence[Area], wanted: Area, origin: str) -> None:
        self.put(self.row, 0, "Check", "bold")
        self.verdicts.append(add_check(self, Area(self.name, self.row, 1), results, wanted))
        self.merge(
            Area(self.name, self.row, 2, 1, PROSE_COLUMNS - 2),
            f"Expected values: {origin}.",
            "note",
            indent=1,
        )
        self.row += 2

    def prepare_to_print(self) -> None:
        rows, columns = self.worksheet.dim_rowmax + 1, min(self.worksheet.dim_colmax + 1, PRINTED_COLUMNS)
        rows = max([rows, *(run.stop for run in self.together)])
        each_row = [range(row, row + 1) for row in range(rows)]
        area = printing.Area(rows, 0, columns, self.together + each_row)
        printing.set_up_printing(self.worksheet, [area], self.top, self.left)

    def run(self, formula: str) -> Rows:
        return formulas.run(formula, self._read)

    def _read(self, reference: str) -> Rows:
        name, _, address = reference.rpartition("!")
        values, corners = self.sheets[name or self.name].values, address.split(":")
        (top, left), (bottom, right) = xl_cell_to_rowcol(corners[0]), xl_cell_to_rowcol(corners[-1])
        return [[values.get((i, j)) for j in range(left, right + 1)] for i in range(top, bottom + 1)]
