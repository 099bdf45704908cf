"""Any failure as the sentence that Excel shows in place of a traceback."""

from regfuncs.errors import RegfuncsError, quote


def explain(error: Exception) -> str:
    if isinstance(error, RegfuncsError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this much data. Use fewer rows or columns."
    cause = quote(f"{type(error).__name__}: {error}", 100)
    return f"regfuncs failed unexpectedly with {cause}. Run regfuncs doctor, and report it if that passes."
