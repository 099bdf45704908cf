"""The formula that gives a table of a report."""

from typing import Any

from regfuncs.errors import RegfuncsError
from regfuncs.functions import FUNCTIONS
from regfuncs.functions.arguments import Parameter
from regfuncs.functions.by_name import OPTIONS

from .jobs import Job
from .references import spell

LONGEST_FORMULA = 8192
LONGEST_ARRAY_FORMULA = 255  # Range.FormulaArray, which is all that Excel had before arrays spilled.
_LONGEST_STRING = 255


def formula(name: str, job: Job, book: str, *, spills: bool) -> str:
    """In English syntax, which Range.Formula2 and FormulaArray take whatever Excel's language."""
    values = {**job.arguments, **job.tool.fixed}
    arguments = []
    function = FUNCTIONS[name]
    named = {p.name: values[p.name] for p in function.parameters if _goes_by_name(p, values.get(p.name))}
    for parameter in function.slots:
        if parameter.name in job.sources:
            areas = spell(job.sources[parameter.name], book)
            arguments.append(areas[0] if len(areas) == 1 else f"({','.join(areas)})")
        else:
            arguments.append(
                _constant(parameter, None if parameter.name in named else values.get(parameter.name))
            )
    listed = ",".join(arguments).rstrip(",")
    for parameter in function.parameters:
        if parameter.name in named and parameter.name in job.sources:
            raise RegfuncsError(
                f"A live formula needs a column's label in {parameter.argument.label}, not a range. Type the label "
                "and include that column in Input X range, or untick Live formulas."
            )
    if named:
        pairs = (f'{key}="{value}"' if ";" in value else f"{key}={value}" for key, value in named.items())
        listed += "," + _constant(OPTIONS, "; ".join(pairs))
    text = f"={name}({listed})"
    if len(text) > (longest := LONGEST_FORMULA if spills else LONGEST_ARRAY_FORMULA):
        raise RegfuncsError(
            f"The live formula has {len(text):,} characters, and this Excel takes only {longest:,}. "
            "Put the columns side by side, shorten the sheet's name, or untick Live formulas."
        )
    return text


def _goes_by_name(parameter: Parameter, value: Any) -> bool:
    """In its own place, a condition such as Weight = 70 would be read as options."""
    if parameter.argument.takes_label and isinstance(value, str) and "=" in value:
        return True
    return parameter.argument.by_name and bool(value) and value != parameter.default


def _constant(parameter: Parameter, value: Any) -> str:
    if value is not None and parameter.argument.kind != "range":
        read = parameter.argument.read(value, parameter.name)
        value = (
            value if isinstance(read, tuple) else read
        )  # Such as a type of errors, which no cell can hold.
    if value is None or value == parameter.default:
        return ""
    if not isinstance(value, str):
        return str(value).upper().removesuffix(".0")
    pieces = (value[i : i + _LONGEST_STRING] for i in range(0, len(value), _LONGEST_STRING))
    return "&".join('"' + piece.replace('"', '""') + '"' for piece in pieces)
