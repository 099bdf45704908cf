"""The Compare Models tool: every way of comparing models, with charts."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numpy as np

from ...cells.ranges import Range
from ...design.design import Design
from ...design.reading import model_texts
from ...errors import RegfuncsError, counted, quote
from ...models.linear import Model
from ...output.charts import Chart, Series
from ...output.tables import Table
from ...stats.linear.nested import is_nested
from ..arguments import Seed, cell_range
from ..catalogue import COMPARISON, Tool, report_tool
from ..options import FitOptions, Predictors, Response
from .named_models import bic_comparison, comparable_models, f_test_rows
from .subset_search import Top, search_subsets
from .validation import Splits, TrainShare, ValidatedModels, validate

CHARTED_MODELS = 10
VALIDATED_SUBSETS = 3

ModelTexts = Annotated[
    Range | None,
    cell_range(
        "Models", 'Model texts such as "Price ~ Color", one to a cell. If omitted, the best subsets of X.'
    ),
]


@report_tool(Tool("Compare Models", "compare"), category=COMPARISON)
def comparison_report(
    y: Response,
    x: Predictors,
    models: ModelTexts = None,
    top: Top = 10,
    splits: Splits = 1000,
    train_share: TrainShare = 0.5,
    seed: Seed = 1,
    *,
    options: FitOptions,
) -> list[Table]:
    """Compares models by BIC, cross-validation and the F test.

    Given several model texts, it compares those. Otherwise it searches the subsets of the predictors, averages
    over them, and goes on to compare the best few with the model that has every predictor.
    """
    if models is not None and not model_texts(models):
        raise RegfuncsError('The models must be texts such as "Price ~ Color + Quality", one to a cell.')
    designs = options.designs({"y": y, "x": x, "models": models})
    tables: list[Table] = []
    if len(designs) == 1:
        tables, designs = _search(designs[0], top)
    compared = comparable_models(designs)
    tables = tables or [_with_probability_chart(bic_comparison(compared))]
    tables.append(
        _unless_refused("Cross-validation", lambda: _validation(compared, splits, train_share, seed))
    )
    if tests := _f_tests(compared):
        tables.append(tests)
    return tables


def _search(design: Design, top: int) -> tuple[list[Table], list[Design]]:
    """The search's tables, and the designs of the best few subsets and of the whole model."""
    subsets = search_subsets(design, top)
    averages = subsets.average_table()
    terms = [term for term in design.coding.terms if len(term.columns)]
    rows = averages.blocks[0].rows[1 + design.data.intercept :]
    # A category's dummies enter together, so the first speaks for them all.
    inclusion = np.array([rows[term.columns[0]][1] for term in terms])
    if terms:
        bars = Series("Inclusion probability", [term.name for term in terms], inclusion, "columns")
        averages.charts.append(Chart("Probability that each term belongs", "Term", "Probability", [bars]))
    averages.add_notes(
        [
            "Each coefficient is averaged over the subsets, by their probability. It is 0 in a subset without it."
        ]
    )
    chosen = [subsets.found.terms(place) for place in range(min(VALIDATED_SUBSETS, len(subsets.found.masks)))]
    every_term = list(range(len(design.spec.terms)))
    if every_term not in chosen and subsets.model.fit.df_residual > design.data.rows / 2:
        chosen.append(every_term)
    return [_with_probability_chart(subsets.table()), averages], [
        design.with_terms(terms) for terms in chosen
    ]


def _with_probability_chart(table: Table) -> Table:
    header, *rows = table.blocks[0].rows
    probabilities = np.array([row[header.index("Probability")] for row in rows], float)
    best = np.argsort(-probabilities, kind="stable")[:CHARTED_MODELS]
    bars = Series("Probability", [str(rows[i][0]) for i in best], probabilities[best], "columns")
    table.charts.append(Chart("Probability of each model, from BIC", "Model", "Probability", [bars]))
    chance = probabilities[best[0]]
    shown = "over 99.9%" if chance > 0.999 else f"{chance:.1%}"
    return table.add_notes(
        [
            f"BIC favours {quote(rows[best[0]][0], 120)}, with a probability of {shown}.",
            "A lower BIC is better. The probabilities take every model as equally likely beforehand.",
        ]
    )


def _validation(models: Sequence[Model], splits: int, train_share: float, seed: int) -> Table:
    result = validate(models, splits, train_share, seed)
    table = result.table()
    table.charts += _validation_charts(result)
    return table.add_notes(
        [
            f"In {counted(splits, 'random split')} (seed {seed}), each model was fitted to {train_share:.0%} of the "
            "rows and scored on the rest. A higher R Square and a lower PRESS are better."
        ]
    )


def _validation_charts(result: ValidatedModels) -> list[Chart]:
    names = [model.design.spec.label for model in result.models][:CHARTED_MODELS]
    percents = np.arange(5.0, 96, 5)
    curves = np.percentile(result.validation.scores, percents, axis=0).T
    wins = Series("Share of wins", names, 100 * result.validation.win_shares[:CHARTED_MODELS], "columns")
    return [
        Chart(
            "R Square on the rows held out",
            "Percentile of the splits",
            "R Square",
            [Series(name, percents, curve, "line") for name, curve in zip(names, curves, strict=False)],
        ),
        Chart("Share of the splits that each model wins", "Model", "Percent of the splits", [wins]),
    ]


def _unless_refused(name: str, build: Callable[[], Table]) -> Table:
    """Too few rows for one method is no reason to withhold the others."""
    try:
        return build()
    except RegfuncsError as error:
        return Table(name).add_text(name, "title").add_notes([f"Not run. {error}"])


def _f_tests(models: Sequence[Model]) -> Table | None:
    """Each model against the largest, where it is nested in it."""
    largest = max(models, key=lambda model: model.fit.rank)
    table = Table("F tests")
    for model in models:
        if model.fit.rank < largest.fit.rank and is_nested(model.fit, largest.fit):
            table.add(f_test_rows(model, largest), gap=int(bool(table.blocks)))
    if not table.blocks:
        return None
    return table.add_notes(
        ["A small P-value says that the larger model's extra terms explain more than chance would."]
    )
