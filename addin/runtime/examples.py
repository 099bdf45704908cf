"""The example workbooks that the ribbon opens."""

from importlib.resources import files

from regfuncs_workbooks import EXAMPLES

from regfuncs.errors import RegfuncsError, quote


def example_bytes(name: str) -> bytes:
    if name not in EXAMPLES:
        raise RegfuncsError(f"There is no example {quote(name)}. Run regfuncs install again.")
    return (files("regfuncs_workbooks") / f"{name}.xlsx").read_bytes()
