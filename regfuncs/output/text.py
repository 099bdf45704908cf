"""Users' text, made fit to show."""

from collections import defaultdict
from collections.abc import Sequence
from os.path import commonprefix


def printable(text: str) -> str:
    """Text on one line, without the control characters that a terminal would obey."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def shortened(text: str, most: int) -> str:
    """Text of at most so many UTF-16 units, which is how Excel counts."""
    units = text.encode("utf-16-le", "replace")
    if len(units) <= 2 * most:
        return units.decode("utf-16-le")
    return units[: 2 * (most - 1)].decode("utf-16-le", "ignore") + "…"


def label(text: str, most: int) -> str:
    return shortened(printable(text).strip(), most)


def distinct_labels(texts: Sequence[str], most: int) -> list[str]:
    """Labels that still differ once they are cut: those that start alike lose the middle that they share."""
    shown = {text: label(text, most) for text in texts}
    for alike in _shown_alike(shown):
        shared = commonprefix(alike)
        start, head = shared.rfind(" ") + 1, label(shared, most // 3).rstrip("… ")
        room = most - len(head) - 1
        if start <= len(head) or len(shared) - start >= room - 1:  # No whole word shows the difference.
            start = max(len(shared) - room // 3, 0)
        # Words before the difference stay too, as far as they fit.
        if 0 < (earlier := shared.find(" ", max(map(len, alike)) - room - 1) + 1) < start:
            start = earlier
        shown |= {text: f"{head}…{label(text[start:], room)}" for text in alike}
    for alike in _shown_alike(shown):
        for number, text in enumerate(alike, 1):
            shown[text] = f"{label(shown[text], most - len(str(number)) - 2)} #{number}"
    return [shown[text] for text in texts]


def _shown_alike(shown: dict[str, str]) -> list[list[str]]:
    groups = defaultdict(list)
    for text, short in shown.items():
        groups[short].append(text)
    return [texts for texts in groups.values() if len(texts) > 1]
