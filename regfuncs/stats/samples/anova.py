"""Analysis of variance with one factor, or with two in a balanced table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..distributions import f_upper_tail
from ..double_double import two_sum
from .moments import Moments, moments_of, moments_of_rows
from .studentized_range import range_critical, range_upper_tail


@dataclass(frozen=True)
class Source:
    """A source of variation, with the values measured in `unit` so that ratios cannot overflow."""

    scaled_ss: float
    df: int
    unit: float

    @property
    def ss(self) -> float:
        return self.scaled_ss * self.unit * self.unit

    @property
    def scaled_ms(self) -> float:
        return np.divide(self.scaled_ss, self.df)

    @property
    def ms(self) -> float:
        return self.scaled_ms * self.unit * self.unit

    def test_against(self, error: "Source") -> "FTest":
        return FTest(self.scaled_ms / error.scaled_ms, self.df, error.df)


@dataclass(frozen=True)
class FTest:
    f: float
    df1: float
    df2: float

    @property
    def p_value(self) -> float:
        return f_upper_tail(self.f, self.df1, self.df2) if np.isfinite(self.f) else np.nan


@dataclass(frozen=True)
class OneFactor:
    groups: Moments
    between: Source
    within: Source
    total: Source

    @property
    def eta_squared(self) -> float:
        return self.between.scaled_ss / self.total.scaled_ss

    @property
    def omega_squared(self) -> float:
        noise = self.within.scaled_ms
        return (self.between.scaled_ss - self.between.df * noise) / (self.total.scaled_ss + noise)


@dataclass(frozen=True)
class TwoFactor:
    rows: Moments
    columns: Moments
    cells: Moments  # Row by row.
    between_rows: Source
    between_columns: Source
    interaction: Source  # Without replication, this is the error.
    within: Source
    total: Source


@dataclass(frozen=True)
class Comparisons:
    """For each pair of groups, the mean of `first` less the mean of `second`."""

    first: np.ndarray
    second: np.ndarray
    difference: np.ndarray
    margin: np.ndarray
    q: np.ndarray
    p_value: np.ndarray


def one_factor(samples: Sequence[np.ndarray]) -> OneFactor:
    groups, whole = moments_of(*samples), moments_of(np.concatenate(samples))
    return OneFactor(groups, _between(groups, whole), _within(groups, whole), _within(whole, whole))


def two_factor(table: np.ndarray, replicates: int) -> TwoFactor:
    """Each level of the row factor takes `replicates` consecutive rows of `table`."""
    height, width = len(table) // replicates, table.shape[1]
    whole = moments_of(table.ravel())
    rows = moments_of_rows(table.reshape(height, -1))
    columns = moments_of_rows(table.T)
    cells = moments_of_rows(table.reshape(height, replicates, width).swapaxes(1, 2).reshape(-1, replicates))

    # In double-double, so that large main effects do not swamp a small interaction.
    in_row, in_row_rest = two_sum(cells.mean.reshape(height, width), -rows.mean[:, None])
    in_row_rest += cells.mean_rest.reshape(height, width) - rows.mean_rest[:, None]
    of_column, of_column_rest = two_sum(columns.mean, -whole.mean)
    of_column_rest += columns.mean_rest - whole.mean_rest
    unit = whole.unit[0]
    effects = _without_rounding(((in_row - of_column) + (in_row_rest - of_column_rest)) / unit)
    interaction = Source(replicates * (effects * effects).sum(), (height - 1) * (width - 1), unit)

    main_effects = _between(rows, whole), _between(columns, whole)
    return TwoFactor(
        rows, columns, cells, *main_effects, interaction, _within(cells, whole), _within(whole, whole)
    )


def welch_test(groups: Moments) -> FTest:
    """The test of equal means that does not assume equal variances (Welch 1951). Every group must vary."""
    k = len(groups.count)
    standard_errors = groups.standard_deviation / np.sqrt(groups.count)
    steadiest = int(standard_errors.argmin())
    shares = (standard_errors[steadiest] / standard_errors) ** 2
    shares /= shares.sum()
    means = groups.mean_difference(np.arange(k), steadiest)
    between = (((means - shares @ means) / standard_errors) ** 2).sum() / (k - 1)
    imbalance = ((1 - shares) ** 2 / (groups.count - 1)).sum() / (k * k - 1)
    return FTest(between / (1 + 2 * (k - 2) * imbalance), k - 1, 1 / (3 * imbalance))


def tukey_comparisons(anova: OneFactor, alpha: float) -> Comparisons:
    """Tukey's test of every pair, with Kramer's allowance for unequal groups."""
    count, within = anova.groups.count, anova.within
    first, second = np.triu_indices(len(count), 1)
    difference = anova.groups.mean_difference(first, second)
    spread = np.sqrt(within.scaled_ms * (1 / count[first] + 1 / count[second]) / 2) * within.unit
    q = np.abs(difference) / spread
    margin = range_critical(alpha, len(count), within.df) * spread
    return Comparisons(first, second, difference, margin, q, range_upper_tail(q, len(count), within.df))


def _between(groups: Moments, whole: Moments) -> Source:
    effects = _without_rounding(groups.mean_less(whole) / whole.unit)
    return Source((groups.count * effects * effects).sum(), len(effects) - 1, whole.unit[0])


def _within(groups: Moments, whole: Moments) -> Source:
    unit = whole.unit[0]
    return Source(groups.ss_in(unit).sum(), int((groups.count - 1).sum()), unit)


def _without_rounding(scaled_effects: np.ndarray) -> np.ndarray:
    """Effects within the rounding of double-double are zero, so that an exact fit has no error at all."""
    return np.where(np.abs(scaled_effects) < 2.0**-96, 0.0, scaled_effects)
