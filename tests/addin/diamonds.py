"""The diamond example, and its regression."""

from regfuncs_addin.setup.trial import DIAMONDS

TABLE = [list(DIAMONDS), *zip(*DIAMONDS.values(), strict=True)]

# Saved by the ToolPak.
R_SQUARE = 0.8506939706944012
INTERCEPT, COLOR, QUALITY = 1.7514036585681438, 4.895288364511372, 3.7584154829361673
