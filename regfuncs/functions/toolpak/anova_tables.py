"""The blocks that the ToolPak's three ANOVA tools share."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ...cells.values import DIV0
from ...output.tables import PValue, Table
from ...stats.distributions import f_critical
from ...stats.samples.anova import Source
from ...stats.samples.moments import Moments

SUMMARY = ("Count", "Sum", "Average", "Variance")


def add_summary(table: Table, corner: str | None, names: list[str], moments: Moments, gap: int = 0) -> None:
    """A row for each group, under a header row if `corner` is given."""
    header = [corner, *SUMMARY] if corner else None
    table.add_columns(header, [names, *summary_of(moments)], missing=DIV0, gap=gap)


def summary_of(moments: Moments) -> list[np.ndarray]:
    return [moments.count, moments.total, moments.mean, moments.variance]


def add_anova(
    table: Table, effects: Mapping[str, Source], error_name: str, error: Source, total: Source, alpha: float
) -> None:
    rows: list[list[Any]] = [["Source of Variation", "SS", "df", "MS", "F", "P-value", "F crit"]]
    for name, effect in effects.items():
        test = effect.test_against(error)
        critical = f_critical(alpha, effect.df, error.df)
        rows.append([name, effect.ss, effect.df, effect.ms, test.f, PValue(test.p_value), critical])
    rows += [[error_name, error.ss, error.df, error.ms], [], ["Total", total.ss, total.df]]
    table.add_text("ANOVA", "heading", gap=2).add(rows)


def no_error_notes(error: Source) -> list[str]:
    note = "No variation is left to test against, so F and its P-value are undefined."
    return [] if error.scaled_ss else [note]
