"""Users' text, made fit to show."""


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
