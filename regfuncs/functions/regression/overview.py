"""The sheet on which a regression report opens: what was found, and how far to trust it."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from ...cells.values import NA
from ...models.checks import Outcome
from ...models.generalized.curvature import curved_predictors
from ...models.generalized.model import AnyModel, GeneralizedModel
from ...models.terms.associations import associations
from ...models.terms.hierarchy import with_implied_parts
from ...output.blocks import BriefPValue, PValue
from ...output.charts.axes import columns_in_order
from ...output.charts.chart import Chart
from ...output.tables import Table, percent
from ...output.text import label
from ...output.words.prose import equation
from ...output.words.wording import and_list, capitalized
from .coefficients import coefficient_rows, ratio_rows

MOST_COEFFICIENTS = 15
MOST_TERMS = 8
MOST_NOTES = 6
_COLUMNS = (0, 1, 5, 6)  # Of coefficient_rows: the name, the estimate and its limits.
_RATIO_COLUMNS = (0, 7, 8, 9)
_P_VALUE = 4


def overview_table(
    model: AnyModel,
    confidence: float,
    findings: Sequence[str],
    checks: Mapping[tuple[str, str], Outcome] | None,
    charts: Sequence[Chart],
) -> Table:
    table = Table("Overview", charts=list(charts), is_overview=True)
    title = _sheet(model) + " regression" * bool(model.design.outcome)
    table.add_text(f"{title} of {label(model.design.response, 45)}", "title")
    table.add_text("Finding", "heading")
    for sentence in findings:
        table.add_text(sentence, "paragraph")

    table.add_text("Warnings and notes" if model.design.outcome else "Warnings", "heading", gap=1)
    for warning in (warnings := model.warnings):
        table.add_text(warning, "warning")
    if not isinstance(model, GeneralizedModel):
        _add_checks(table, checks)
    elif curved := curved_predictors(model):
        table.add_text(
            f"The link with {and_list(curved)} is curved, so no one ratio describes it, and the finding may mislead. "
            f"Try adding a square, such as {curved[0]}^2.",
            "warning",
        )
    said = warnings + model.collinearity_notes * (checks is not None)
    notes = [note for note in dict.fromkeys(model.notes) if note not in said]
    for note in notes[:MOST_NOTES]:
        table.add_text(note, "paragraph")
    if notes[MOST_NOTES:]:
        table.add_notes([f"The {_sheet(model)} sheet has all {len(notes + said):,} notes."], gap=0)

    table.add_text("Equation", "heading", gap=1)
    table.add_text(equation(model), "paragraph")

    _add_whole_terms(table, with_implied_parts(model), 1 - confidence)
    _add_coefficients(table, model, confidence)
    return table


def _add_whole_terms(table: Table, model: AnyModel, alpha: float) -> None:
    """The tests on which the finding rests, where no one coefficient's is that test."""
    whole = [
        one
        for one in associations(model)
        if (one.coefficient is None or len(one.sources) > 1)
        and one.test.p_value >= 0
        and not any(wider.test.p_value < alpha for wider in one.containing)
    ]
    if not whole:
        return
    is_chi_square = math.isinf(model.df_tests)
    rows = [
        [
            " + ".join(term.name for term in one.terms) + ", overall" * bool(one.containing),
            *(
                (one.test.f_statistic * one.test.df, one.test.df)
                if is_chi_square
                else (one.test.f_statistic, one.test.df, int(model.df_tests))
            ),
            _brief(one.test.p_value, alpha),
        ]
        for one in sorted(whole, key=lambda one: one.test.p_value)[:MOST_TERMS]
    ]
    table.add_text("Whole terms", "heading", gap=1)
    table.add(
        [["Term", *(("Chi-Square", "df") if is_chi_square else ("F", "df", "Error df")), "P-value"], *rows]
    )
    cut = f"These are the {MOST_TERMS} of {len(whole):,} with the smallest P-values."
    why = "The finding rests on these P-values, and not on those of a term's single rows below."
    table.add_notes([cut] * (len(whole) > MOST_TERMS) + [why], gap=0)


def _add_coefficients(table: Table, model: AnyModel, confidence: float) -> None:
    design, first = model.design, model.has_intercept
    if isinstance(model, GeneralizedModel):  # The intercept's is no ratio.
        (header, *rows), columns, lead = ratio_rows(model, confidence), _RATIO_COLUMNS, not model.x.shape[1]
    else:
        (header, *rows), columns, lead = (
            coefficient_rows(model, (percent(confidence), confidence)),
            _COLUMNS,
            True,
        )
    for j in model.understated.nonzero()[0]:
        for place in (*columns[2:], _P_VALUE):
            rows[j][place] = NA
    order = [first + j for term in design.coding.terms for j in columns_in_order(term, design)]
    places = [*range(first and lead), *order]
    shown = [rows[j] for j in places[:MOST_COEFFICIENTS]]
    table.add_text("Ratios" if design.outcome else "Coefficients", "heading", gap=1)
    table.add([*(row[j] for j in columns), _brief(row[_P_VALUE], 1 - confidence)] for row in [header, *shown])
    notes = []
    if len(places) > len(shown):
        notes.append(
            f"These are the first {len(shown)} of {len(places):,}. The {_sheet(model)} sheet has them all."
        )
    if parts := [
        term.name
        for one in sorted(associations(model), key=lambda one: len(one.sources))
        if one.containing
        for term in one.terms
    ]:
        names = and_list(parts, "or")
        notes.append(
            f"A row of {names if len(names) < 100 else 'a part of an interaction'} holds only where the other "
            "part of its interaction is 0 or at its baseline."
        )
    table.add_notes(notes + design.coding.notes(baselines=True)[:MOST_NOTES], gap=0)


def _sheet(model: AnyModel) -> str:
    return model.design.outcome.family.title() if model.design.outcome else "Regression"


def _brief(p: Any, alpha: float) -> Any:
    """A p-value keeps its digits where three would not show on which side of the level it is."""
    if not isinstance(p, float):
        return p
    is_close = round(p, 3) == round(alpha, 3) or max(p, alpha) < 0.001
    return PValue(p) if is_close else BriefPValue(p)


def _add_checks(table: Table, checks: Mapping[tuple[str, str], Outcome] | None) -> None:
    """Each fault once, though two tests may find it."""
    if checks is None:
        table.add_text("The assumptions were not checked.", "paragraph")
        return
    faults = dict.fromkeys(outcome.finding for outcome in checks.values() if outcome.passed is False)
    for fault in faults:
        table.add_text(f"{capitalized(fault)}.", "warning")
    untested = [(name, outcome.finding) for (name, _), outcome in checks.items() if outcome.passed is None]
    for reason in dict.fromkeys(reason for _, reason in untested):
        names = dict.fromkeys(name.lower().removeprefix("no ") for name, why in untested if why == reason)
        table.add_text(f"Not tested for {and_list(list(names), 'or')}: {reason}.", "paragraph")
    if not faults and not untested:
        table.add_text("No check of the assumptions found a fault.", "paragraph")
