"""Rank and Percentile."""

from ...cells.samples import samples_of
from ...output.tables import Percent, Table
from ...stats.samples.ranks import Ranking
from ..catalogue import TOOLPAK, Tool, worksheet_function
from .options import Data, TableOptions

TITLE = "Rank and Percentile"


@worksheet_function("RF_RANK", category=TOOLPAK, tools=[Tool(TITLE, "rank")])
def rank_and_percentile(data: Data, options: TableOptions) -> Table:
    """Each variable from largest to smallest, with each value's position, rank and percent rank.

    Equal values share a rank, as in RANK.EQ. Percent is the share of the other values that are smaller,
    cut to three decimals as in PERCENTRANK.INC. Point counts blank cells too, so it locates the value.
    """
    variables = samples_of(options.table(data), "{line}{}")
    table = Table(TITLE)
    for j, (name, values) in enumerate(zip(variables.names, variables.columns, strict=True)):
        ranking = Ranking(values)
        header = ["Point", name, "Rank", "Percent"]
        columns = [ranking.position + 1, ranking.value, ranking.rank, ranking.percent]
        table.add_columns(header, columns, marks={3: Percent}, row=0, column=4 * j)
    return table.add_notes(variables.without_gaps().notes)
