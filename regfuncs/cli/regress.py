"""What `regress` shows. The rows of residuals and the charts are for the report, unless they are asked for."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..cells.names import distinct_names
from ..cells.values import NA
from ..functions.regression.report import GAP_BELOW_SUMMARY, OUTPUTS
from ..functions.regression.summary import COEFFICIENT_ROW
from ..output.tables import Block, Table

COMMAND = "regress"
WITHOUT_A_REPORT = dict.fromkeys(OUTPUTS, False)

_STATISTICS = {  # By their cells in the ToolPak's layout.
    "observations": (7, 1),
    "r_squared": (4, 1),
    "adjusted_r_squared": (5, 1),
    "standard_error": (6, 1),
    "df_regression": (11, 1),
    "df_residual": (12, 1),
    "f_statistic": (11, 4),
    "significance_f": (11, 5),
}
_BY_TERM = {"coefficients": 1, "standard_errors": 2, "t_statistics": 3, "p_values": 4, "lower": 7, "upper": 8}


def shown_tables(tables: Sequence[Table], arguments: Mapping[str, Any]) -> list[Table]:
    first, *others = tables
    return [first if any(map(arguments.get, OUTPUTS)) else _summary(first), *others]


def without_repeats(tables: Sequence[Table]) -> list[Table]:
    """On a terminal, the table of coefficients keeps only what the summary above it lacks."""
    return [
        Table("Betas and VIFs").add([row[0], *row[-2:]] for row in table.blocks[0].rows)
        if table.name == "Coefficients"
        else table
        for table in tables
    ]


def figures(table: Table) -> dict[str, Any]:
    """The main results by name, for JSON."""
    cells = _summary(table).cells()
    rows = list(_coefficients(table).rows[1:])
    if rows[0][2] == NA:  # The ToolPak's placeholder for an intercept that was not fitted.
        del rows[0]
    terms = distinct_names([str(row[0]) for row in rows])
    result: dict[str, Any] = {name: _number(cells[i][j]) for name, (i, j) in _STATISTICS.items()}
    for name, j in _BY_TERM.items():
        result[name] = {term: _number(row[j]) for term, row in zip(terms, rows, strict=True)}
    return result | dict(zip(("equation", "results"), (text for _, text in table.sidebar), strict=False))


def _coefficients(table: Table) -> Block:
    return next(block for block in table.blocks if block.row == COEFFICIENT_ROW)


def _summary(table: Table) -> Table:
    end = COEFFICIENT_ROW + len(_coefficients(table).rows) + GAP_BELOW_SUMMARY
    return replace(table, blocks=[block for block in table.blocks if block.row < end])


def _number(cell: Any) -> float | None:
    return cell if isinstance(cell, int | float) else None
