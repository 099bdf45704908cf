"""Native scatter charts, laid in rows on a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from regfuncs.report.styles import GREY, NAVY, RULE, SERIES_COLOURS

from .page import Page
from .sheet import Area

ROWS, ROW_PIXELS, PAGE_PIXELS = 15, 20, 1060


@dataclass(frozen=True)
class Scatter:
    title: str
    x_title: str
    y_title: str
    x: Area
    series: dict[str, Area]
    x_limits: tuple[float, float] | None = None
    lines: bool = False
    other_x: Mapping[str, Area] = field(default_factory=dict)  # For the series that do not use `x`.
    x_options: Mapping[str, Any] = field(default_factory=dict)


def add_charts(page: Page, *scatters: Scatter) -> None:
    width = PAGE_PIXELS // max(len(scatters), 2) if not scatters[0].lines else PAGE_PIXELS
    for i, scatter in enumerate(scatters):
        chart = page.workbook.add_chart(
            {"type": "scatter", "subtype": "straight" if scatter.lines else "marker_only"}
        )
        for (name, y), colour in zip(scatter.series.items(), SERIES_COLOURS, strict=False):
            marker = {"type": "circle", "size": 6, "fill": {"color": colour}, "border": {"none": True}}
            look = {"line": {"color": colour, "width": 1.75}} if scatter.lines else {"marker": marker}
            chart.add_series(
                {
                    "name": name,
                    "categories": _reference(scatter.other_x.get(name, scatter.x)),
                    "values": _reference(y),
                    **look,
                }
            )
        chart.set_title({"name": scatter.title, "name_font": {"size": 12, "color": NAVY}})
        chart.set_x_axis(
            _axis(scatter.x_title)
            | dict(zip(("min", "max"), scatter.x_limits or (), strict=False))
            | {**scatter.x_options}
        )
        chart.set_y_axis(_axis(scatter.y_title))
        chart.set_legend({"position": "bottom"} if len(scatter.series) > 1 else {"none": True})
        chart.set_chartarea({"border": {"color": RULE}})
        chart.set_size({"width": width - 10, "height": ROWS * ROW_PIXELS - 10})
        page.worksheet.insert_chart(
            page.row, 0, chart, {"x_offset": i * width, "y_offset": 5, "description": scatter.title}
        )
    page.together.append(range(page.row, page.row + ROWS))
    page.row += ROWS


def _reference(area: Area) -> Sequence[Any]:
    return [area.sheet, *area.corners]


def _axis(title: str) -> dict[str, Any]:
    return {
        "name": title,
        "name_font": {"size": 10, "bold": False, "color": GREY},
        "num_font": {"size": 9, "color": GREY},
        "num_format": "General",
        "label_position": "low",
        "line": {"color": GREY},
        "major_gridlines": {"visible": True, "line": {"color": RULE}},
    }
