"""The one declaration of each worksheet function and tool.

The xlwings function, VBA wrapper, Function Wizard help, dialog, macro, subcommand and reference page are
all generated from what is declared here.
"""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from ..errors import RegfuncsError, counted
from ..output.tables import Table
from .arguments import Argument

REGRESSION = "Regression"
COMPARISON = "Model comparison"
EXCEL_TWINS = "Twins of Excel's functions"
TOOLPAK = "ToolPak tools"

OUTPUT = "outrng"  # The macro parameter that says where the output goes.

Run = TypeVar("Run", bound=Callable[..., Any])


@dataclass(frozen=True)
class Parameter:
    name: str
    argument: Argument
    required: bool
    default: Any


@dataclass(frozen=True)
class Function:
    """A typed Python function. The first paragraph of its docstring is its `summary`, the rest `details`."""

    name: str | None  # None if only a tool runs it, and no formula.
    category: str
    summary: str
    details: str
    parameters: tuple[Parameter, ...]
    run: Callable[..., Any]
    bare_errors: bool = False  # A refusal in a cell is the error value alone.

    def evaluate(self, *positional: Any, **named: Any) -> Any:
        """Read the arguments and run. None stands for an omitted argument."""
        names = [parameter.name for parameter in self.parameters]
        title = self.name or "This tool"
        if any(value is not None for value in positional[len(names) :]):
            raise RegfuncsError(f"{title} takes at most {counted(len(names), 'argument')}.")
        if unknown := named.keys() - names:
            raise RegfuncsError(
                f"{title} has no argument {min(unknown)}. It takes {', '.join(names)}.", "#NAME?"
            )
        given = dict(zip(names, positional, strict=False)) | named
        arguments = {}
        for parameter in self.parameters:
            value = given.get(parameter.name)
            if value is not None:
                value = parameter.argument.read(value, parameter.name)
            if value is not None:
                arguments[parameter.name] = value
            elif parameter.required:
                raise RegfuncsError(f"{parameter.name} is missing. {parameter.argument.help}")
        # Undefined statistics come out as NaN or infinity, which a table shows as #NUM!.
        with np.errstate(all="ignore"):
            return self.run(**arguments)


@dataclass(frozen=True)
class Macro:
    """The counterpart of a macro in ATPVBAEN.XLAM, with the same name and positional `parameters`.

    Apart from OUTPUT they are named as the function's are, or else `translate` turns those that were
    given (ranges as Grids) into the function's arguments.
    """

    name: str
    parameters: tuple[str, ...]
    translate: Callable[[dict[str, Any]], dict[str, Any]] = dict
    output_size: tuple[str, ...] = ()  # Two parameters that default to the output range's rows and columns.


@dataclass(frozen=True)
class Tool:
    """An entry in the ribbon with its dialog, a subcommand, and perhaps a macro."""

    title: str
    command: str
    macro: Macro | None = None
    fixed: Mapping[str, Any] = field(default_factory=dict)  # Arguments that this tool settles.

    @property
    def function(self) -> Function:
        return _FUNCTION_OF_TOOL[self.command]

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return tuple(parameter for parameter in self.function.parameters if parameter.name not in self.fixed)

    def run(self, arguments: Mapping[str, Any]) -> list[Table]:
        """The tool's report, one table to a sheet."""
        result = self.function.evaluate(**{**arguments, **self.fixed})
        if isinstance(result, Table):
            result.function = self.function.name
            return [result]
        return list(result)


FUNCTIONS: dict[str, Function] = {}
TOOLS: dict[str, Tool] = {}
_FUNCTION_OF_TOOL: dict[str, Function] = {}


def worksheet_function(
    name: str, *, category: str, tools: Sequence[Tool] = (), bare_errors: bool = False
) -> Callable[[Run], Run]:
    """Declare a function that returns a Table. Each parameter is `Annotated` with an Argument."""
    return lambda run: _declare(run, name, category, tools, bare_errors)


def report_tool(tool: Tool, *, category: str) -> Callable[[Run], Run]:
    """Declare a tool whose function returns a list of Tables, and so is no formula."""
    return lambda run: _declare(run, None, category, [tool], False)


def _declare(run: Run, name: str | None, category: str, tools: Sequence[Tool], bare_errors: bool) -> Run:
    summary, _, details = inspect.cleandoc(run.__doc__ or "").partition("\n\n")
    parameters = tuple(
        Parameter(
            p.name,
            p.annotation.__metadata__[-1],
            p.default is p.empty,
            None if p.default is p.empty else p.default,
        )
        for p in inspect.signature(run).parameters.values()
    )
    function = Function(name, category, " ".join(summary.split()), details, parameters, run, bare_errors)
    if name:
        FUNCTIONS[name] = function
    for tool in tools:
        TOOLS[tool.command] = tool
        _FUNCTION_OF_TOOL[tool.command] = function
    return run
