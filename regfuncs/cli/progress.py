"""What long work is doing, on one line of a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Yields a function that takes the current step. The line is erased at the end; a file or pipe gets none."""
    from rich.console import Console

    # Left to itself, rich would also draw into a pipe if FORCE_COLOR is set. This spinner is ASCII.
    with Console(stderr=True, force_terminal=sys.stderr.isatty()).status("", spinner="line") as status:
        yield status.update
