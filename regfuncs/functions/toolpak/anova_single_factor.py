"""Anova: Single Factor."""

from dataclasses import replace
from typing import Annotated

import numpy as np

from ... import limits
from ...cells.columns import Column, Frame
from ...cells.ranges import Range
from ...errors import RegfuncsError, counted, quote
from ...output.tables import PValue, Table, percent
from ...stats.samples.anova import OneFactor, one_factor, tukey_comparisons, welch_test
from ..arguments import Labels, cell_range
from ..catalogue import OUTPUT, TOOLPAK, Tool, worksheet_function
from .anova_tables import add_anova, add_summary, no_error_notes
from .arguments import Alpha, ByRows, toolpak_macro
from .inputs import Variables, counts_evenly, read_samples, variables_of

TITLE = "Anova: Single Factor"

Groups = Annotated[
    Range,
    cell_range(
        "Input range", "A column for each group, or a column of group names beside a column of values."
    ),
]


@worksheet_function(
    "RF_ANOVA1",
    category=TOOLPAK,
    tools=[Tool(TITLE, "anova1", toolpak_macro("Anova1", "data", OUTPUT, "grouped", "labels", "alpha"))],
)
def single_factor_anova(
    data: Groups, alpha: Alpha = 0.05, labels: Labels = None, by_rows: ByRows = None
) -> Table:
    """Tests whether several groups have the same mean, and shows which pairs differ.

    Groups may differ in length. Below the ToolPak's table come effect sizes, Welch's test, which does not
    assume equal variances, and Tukey's comparison of every pair.
    """
    frame = read_samples(data, labels, by_rows, areas_apart=True)
    groups = _groups(frame)
    anova = one_factor(groups.columns)
    table = Table("Anova").add_text(TITLE, "title").add_text("SUMMARY", "heading", gap=1)
    add_summary(table, "Groups", groups.names, anova.groups)
    add_anova(table, {"Between Groups": anova.between}, "Within Groups", anova.within, anova.total, alpha)
    notes = groups.notes + _layout_doubts(frame, groups) + no_error_notes(anova.within)
    if anova.within.scaled_ss:
        table.add_text("EFFECT SIZE", "heading", gap=2)
        table.add([["Eta Squared", anova.eta_squared], ["Omega Squared", anova.omega_squared]], header=False)
        notes += _add_welch(table, anova, groups.names) + _add_tukey(table, anova, groups.names, alpha)
    return table.add_notes(notes)


def _groups(frame: Frame) -> Variables:
    variables = variables_of(frame).without_empty().without_margins()
    words = _group_names(frame)
    if len(variables.columns) == len(words) == 1:
        variables = _split(replace(variables, notes=list(frame.notes)), words[0]).without_empty()
    groups = variables.without_gaps()
    if len(groups.columns) < 2:
        raise RegfuncsError(
            "data holds only one group. Select a column for each group, or group names beside the values.",
            "#REF!",
        )
    if all(len(sample) == 1 for sample in groups.columns):
        raise RegfuncsError("Every group has only one value. At least one group needs two or more.", "#NUM!")
    return groups


def _group_names(frame: Frame) -> list[Column]:
    """The columns of words that could name groups, unlike a column of the subjects' own names."""
    return [column for column in frame.columns if column.levels is not None and not column.is_identifier]


def _layout_doubts(frame: Frame, groups: Variables) -> list[str]:
    """A note for layouts that read as a column for each group, but are seldom meant so."""
    numeric = [column for column in frame.columns if column.levels is None]
    if len(numeric) < 2:
        return []
    if words := _group_names(frame):
        named = quote(words[0].name) if words[0].name else "the column of words"
        return [
            f"Each column was taken as a group. To compare the groups in {named}, select it and one more."
        ]
    if len(groups.columns) == 2:
        for name, codes, values in zip(groups.names, groups.columns, groups.columns[::-1], strict=True):
            if _are_codes(codes, values):
                return [
                    f"{quote(name)} was taken as a group. If it numbers the groups, use names in its place."
                ]
    if counts_evenly(groups.columns[0]) and not counts_evenly(groups.columns[1]):
        return [f"{quote(groups.names[0])} was taken as a group. If it only numbers the rows, leave it out."]
    return []


def _are_codes(codes: np.ndarray, values: np.ndarray) -> bool:
    """Whether a column has a few whole numbers that all repeat, beside a column that varies far more."""
    if len(codes) != len(values) or (codes % 1).any():
        return False
    counts = np.unique(codes, return_counts=True)[1]
    return len(counts) > 1 and counts.min() > 1 and 2 * len(counts) <= len(np.unique(values))


def _split(variable: Variables, grouping: Column) -> Variables:
    """One column of values, divided by the group names beside it."""
    grouping.check()
    codes, levels = grouping.values, grouping.levels or ()
    limits.require_within(
        len(levels), limits.CATEGORIES, "groups", "Select the column that names the groups."
    )
    order = np.argsort(codes)
    *samples, unnamed = np.split(
        variable.columns[0][order], np.searchsorted(codes[order], np.arange(len(levels)) + 1)
    )
    notes = [f"The values of {quote(variable.names[0])} are grouped by the names beside them."]
    if len(unnamed):
        notes.append(f"Left out: {counted(len(unnamed), 'row')} with no group name.")
    return Variables(list(levels), samples, variable.notes + notes)


def _add_welch(table: Table, anova: OneFactor, names: list[str]) -> list[str]:
    varies = anova.groups.scaled_ss > 0
    if not varies.all():
        return [
            f"Welch's test is not shown, because the values of {quote(names[varies.argmin()])} do not vary."
        ]
    test = welch_test(anova.groups)
    table.add_text("WELCH'S TEST", "heading", gap=1)
    table.add(
        [
            ["", "F", "df 1", "df 2", "P-value"],
            ["Unequal Variances", test.f, test.df1, test.df2, PValue(test.p_value)],
        ]
    )
    return []


def _add_tukey(table: Table, anova: OneFactor, names: list[str], alpha: float) -> list[str]:
    if len(names) > limits.TUKEY_GROUPS:
        return [f"Tukey's comparisons are shown for at most {limits.TUKEY_GROUPS} groups."]
    pairs = tukey_comparisons(anova, alpha)
    level = percent(1 - alpha)
    table.add_text("TUKEY'S COMPARISONS", "heading", gap=1).add_columns(
        ["Pair", "Difference", f"Lower {level}", f"Upper {level}", "q", "Adjusted P-value", "Significant"],
        [
            [f"{names[i]} vs {names[j]}" for i, j in zip(pairs.first, pairs.second, strict=True)],
            pairs.difference,
            pairs.difference - pairs.margin,
            pairs.difference + pairs.margin,
            pairs.q,
            pairs.p_value,
            np.where(pairs.p_value < alpha, "Yes", "No"),
        ],
        marks={5: PValue},
    )
    return []
