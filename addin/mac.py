"""The route from Excel for Mac, which has no COM. vba/RfMac.bas is the other end.

VBA writes its request to a file and runs a fixed AppleScript, which starts this module and waits for what it
prints. So nothing of a workbook ever enters a command. Both directions are ASCII.
"""

import json
import math
import re
import shlex
import sys
import tempfile
from pathlib import Path
from typing import Any

from .build.vba_text import utf16_units
from .launcher import ISOLATED, MAC_REQUEST, Launcher
from .runtime.wire import ERROR_BASE


def shell_command(launcher: Launcher) -> str:
    arguments = [str(launcher.interpreter), ISOLATED, "-m", "regfuncs_addin.mac", str(launcher.mac_exchange)]
    return f"cd / && {shlex.join(arguments)}"


def applescript(launcher: Launcher) -> str:
    pieces = [
        json.dumps(plain) if plain else f"(character id {ord(other)})"
        for plain, other in re.findall(r"([ -~]+)|(.)", shell_command(launcher), flags=re.DOTALL)
    ]
    return f"on answer(unused)\n\treturn do shell script ({' & '.join(pieces)})\nend answer\n"


def serve(exchange: Path) -> str:
    """Answer the waiting request. Rows are parted by `|`, fields by `;` and UTF-16 units by `,`."""
    from .runtime.requests import answer

    request = exchange / MAC_REQUEST
    text = request.read_text(encoding="ascii")
    request.unlink()
    rows = answer(*json.loads(text, object_hook=_value))
    return "|".join(";".join(",".join(map(str, utf16_units(cell))) for cell in row) for row in rows)


def _value(tagged: dict[str, Any]) -> float | int:
    if "error" in tagged:
        return ERROR_BASE + tagged["error"]
    high, low, exponent = tagged["number"]  # VBA prints only 15 digits, so it sends the exact bits.
    return math.ldexp(high * 2**28 + low, exponent - 54)


if __name__ == "__main__":
    tempfile.tempdir = sys.argv[1]  # Excel's sandbox can read the reports there.
    print(serve(Path(sys.argv[1])))
