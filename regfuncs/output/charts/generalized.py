"""Charts of a logistic or Poisson model: its fitted curves, its ROC curve and its calibration."""

from dataclasses import replace

import numpy as np

from ...design.grid import ReferenceGrid, Source
from ...models.generalized.model import GeneralizedModel
from ...models.terms.associations import associations
from .axes import BESIDE
from .chart import Chart, Series
from .effects import MOST_EFFECT_CHARTS, lone_axis, means_chart

MOST_ROC_POINTS = 500
MOST_GROUPS = 30  # Past so many values of a predictor, outcomes are shown in tenths.


def fitted_curves(model: GeneralizedModel, confidence: float) -> list[Chart]:
    """One for each predictor or interaction, the clearest first. A lone predictor's has the data too."""
    found = [one for one in associations(model) if not one.containing]
    found.sort(key=lambda one: np.nan_to_num(one.test.p_value, nan=2))
    drawn = (means_chart(one, confidence) for one in found[:MOST_EFFECT_CHARTS])
    charts = [chart for chart in drawn if chart]
    sources = list(ReferenceGrid(model.design).sources.values())
    if len(sources) == 1 and charts:
        return [replace(charts[0], series=[*charts[0].series, _observed(model, sources[0])])]
    return charts


def _observed(model: GeneralizedModel, source: Source) -> Series:
    """Single outcomes are pooled, since points at 0 and 1 show nothing."""
    x, y, sizes = lone_axis(source), model.response.y, model.response.sized(np.ones(model.observations))
    places = x.values + BESIDE * bool(x.names)
    if not model.outcome.labels:
        return Series("Observed", places, y, colour=1)
    distinct, groups = np.unique(places, return_inverse=True)
    is_cut = len(distinct) > MOST_GROUPS and not x.names
    if is_cut:
        tenths = np.searchsorted(np.quantile(places, np.arange(1, 10) / 10), places)
        groups = np.unique(tenths, return_inverse=True)[1]
    total, across, up = (np.bincount(groups, sizes * values) for values in (1, places, y))
    return Series(f"Observed share{', by tenths' * is_cut}", across / total, up / total, colour=1)


def roc_chart(model: GeneralizedModel) -> Chart:
    false, true = model.ranked.roc
    kept = np.unique(
        np.searchsorted(false + true, np.linspace(0, 2, MOST_ROC_POINTS)).clip(max=len(true) - 1)
    )
    ends = np.array([0.0, 1.0])
    return Chart(
        f"ROC Curve (AUC = {model.ranked.auc:.3f})",
        "False positive rate",
        "True positive rate",
        [Series("ROC", false[kept], true[kept], "curve"), Series("Guessing", ends, ends, "guide")],
        "The diagonal is guessing; higher is better",
    )


def calibration_chart(model: GeneralizedModel) -> Chart:
    fitted, observed = model.ranked.calibration()
    ends = np.array(
        [0.0, 1.0 if model.is_logistic and fitted.max() > 0.5 else max(fitted.max(), observed.max())]
    )
    what = "probability" if model.is_logistic else "rate" if model.measure == "rate" else "mean count"
    return Chart(
        "Calibration",
        f"Predicted {what}",
        f"Observed {'share' if model.is_logistic else what}",
        [Series("Groups", fitted, observed), Series("Agreement", ends, ends, "guide")],
        "Each point is a group of cases; near the line is good",
    )
