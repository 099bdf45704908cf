"""The sheet on which a regression report opens: what was found, and how far to trust it."""

from collections.abc import Mapping, Sequence

from ...cells.values import NA
from ...models.checks import Outcome
from ...models.linear import LinearModel
from ...output.charts import Chart
from ...output.findings import findings
from ...output.prose import equation
from ...output.tables import Table, percent
from ...output.text import label
from ...output.wording import and_list, capitalized
from .coefficients import coefficient_rows

MOST_COEFFICIENTS = 15
MOST_NOTES = 6
_COLUMNS = (0, 1, 5, 6, 4)  # Of coefficient_rows: the name, the estimate, its limits and its p-value.


def overview_table(
    model: LinearModel,
    confidence: float,
    checks: Mapping[tuple[str, str], Outcome] | None,
    charts: Sequence[Chart],
) -> Table:
    table = Table("Overview", charts=list(charts), is_overview=True)
    table.add_text(f"Regression of {label(model.design.response, 45)}", "title")
    table.add_text("Finding", "heading")
    for sentence in findings(model, confidence):
        table.add_text(sentence, "paragraph")

    table.add_text("Warnings", "heading", gap=1)
    for warning in (warnings := model.warnings):
        table.add_text(warning, "warning")
    _add_checks(table, checks)
    said = warnings + model.collinearity_notes * (checks is not None)
    notes = [note for note in dict.fromkeys(model.notes) if note not in said]
    for note in notes[:MOST_NOTES]:
        table.add_text(note, "paragraph")
    if notes[MOST_NOTES:]:
        table.add_notes([f"The Regression sheet has all {len(notes + said):,} notes."], gap=0)

    table.add_text("Equation", "heading", gap=1)
    table.add_text(equation(model), "paragraph")

    table.add_text("Coefficients", "heading", gap=1)
    header, *rows = coefficient_rows(model, (percent(confidence), confidence))
    for j in model.understated.nonzero()[0]:
        rows[j][2:] = [NA] * len(rows[j][2:])
    table.add([row[j] for j in _COLUMNS] for row in [header, *rows[:MOST_COEFFICIENTS]])
    cut = f"These are the first {MOST_COEFFICIENTS} of {len(rows):,}. The Regression sheet has them all."
    baselines = model.design.coding.notes(baselines=True)[:MOST_NOTES]
    return table.add_notes([cut] * (len(rows) > MOST_COEFFICIENTS) + baselines, gap=0)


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
