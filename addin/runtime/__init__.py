"""Answers Excel's formulas, dialogs and macros."""
