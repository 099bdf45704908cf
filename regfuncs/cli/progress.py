"""What long work is doing, on one line of a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count

TICK_SECONDS = 0.5
SPINNER = "|/-\\"


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Yields a function that takes the current step. Quick work, and output to a file or pipe, show nothing."""
    step, widest = "", 0
    finished = threading.Event()

    def set_step(text: str) -> None:
        nonlocal step
        step = text

    def show() -> None:
        nonlocal widest
        for tick in count(1):
            if finished.wait(TICK_SECONDS):
                return
            if tick > 1:
                line = f"{step} {SPINNER[tick % len(SPINNER)]}"
                widest = max(widest, len(line))
                print(f"\r{line:{widest}}", end="", file=sys.stderr, flush=True)

    if not sys.stderr.isatty():
        yield set_step
        return
    thread = threading.Thread(target=show, daemon=True)
    thread.start()
    try:
        yield set_step
    finally:
        finished.set()
        thread.join()
        if widest:
            print(f"\r{'':{widest}}\r", end="", file=sys.stderr, flush=True)
