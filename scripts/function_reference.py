"""Write docs/functions.md from the catalogue: `python scripts/function_reference.py`."""

from collections.abc import Iterator
from pathlib import Path

from regfuncs.functions import FUNCTIONS
from regfuncs.functions.catalogue import COMPARISON, EXCEL_TWINS, REGRESSION, TOOLPAK, Function

PAGE = Path(__file__).resolve().parents[1] / "docs" / "functions.md"
CATEGORIES = (REGRESSION, COMPARISON, EXCEL_TWINS, TOOLPAK)

INTRODUCTION = """\
# Worksheet functions

<!-- Written by scripts/function_reference.py. Edit the declarations in regfuncs/functions/, then run it. -->

Arguments in [brackets] may be omitted. Results spill; in Excel 2016 and 2019, select the cells first and enter
the formula with Ctrl+Shift+Enter. A refusal is an error value with a sentence beside it.
`options` is a text of [options by name](excel.md#options-by-name), and may follow any argument.
[Data](data.md) says how ranges are read, and [Models](models.md) how to write model text.
"""


def page() -> str:
    functions = sorted(FUNCTIONS.values(), key=lambda f: (CATEGORIES.index(f.category), f.name))
    lines = [INTRODUCTION, "| Function | Returns |", "|---|---|"]
    lines += [f"| [{f.name}](#{str(f.name).lower()}) | {_cell(f.summary)} |" for f in functions]
    for category in CATEGORIES:
        lines += ["", f"## {category}"]
        lines += [
            line for function in functions if function.category == category for line in _entry(function)
        ]
    return "\n".join(lines) + "\n"


def _entry(function: Function) -> Iterator[str]:
    arguments = ", ".join(p.name if p.required else f"[{p.name}]" for p in function.slots)
    for paragraph in (
        f"### {function.name}",
        f"`={function.name}({arguments})`",
        function.summary,
        function.details,
    ):
        if paragraph:
            yield from ("", paragraph)
    yield from ("", "| Argument | Meaning |", "|---|---|")
    yield from (
        f"| `{p.name}` | {'By name only. ' * p.argument.by_name}{_cell(p.argument.help)} |"
        for p in function.parameters
    )


def _cell(text: str) -> str:
    return text.replace("|", r"\|").replace("~", r"\~")


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
