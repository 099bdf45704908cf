"""Private folders for workbooks on their way into Excel."""

import re
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from .steps import Step

PREFIX = "regfuncs-report-"
_ABANDONED_SECONDS = 24 * 3600


def deliver(name: str, write: Callable[[Path], list[Step]]) -> list[Step]:
    """Have a workbook written. VBA takes the steps that `write` returns, and then asks for its removal."""
    for old in Path(tempfile.gettempdir()).glob(f"{PREFIX}*"):  # What a crash of Excel or Python left behind.
        with suppress(OSError):
            if time.time() - old.stat().st_mtime > _ABANDONED_SECONDS:
                discard(old.name)
    folder = Path(tempfile.mkdtemp(prefix=PREFIX))
    try:
        return [Step("scratch", folder.name), *write(folder / f"{name}.xlsx")]
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise


def discard(folder_name: str) -> list[Step]:
    """Takes a name and never a path, so that it can remove nothing but these folders."""
    if re.fullmatch(rf"{PREFIX}\w+", folder_name):
        shutil.rmtree(Path(tempfile.gettempdir()) / folder_name, ignore_errors=True)
    return []
