"""Remake docs/images/report.png from the diamond report's Overview. Needs LibreOffice and Poppler."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

from regfuncs import cli

ROOT = Path(__file__).resolve().parents[1]
DPI = 170
MARGIN = 12
ABOVE_FOOTER = 0.94  # Of the page's height.


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        report = folder / "report.xlsx"
        data = ROOT / "workbooks" / "diamonds.xlsx"
        cli.main(["regress", str(data), "--y", "Price", "-o", str(report)])
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        run("soffice", "--headless", profile, "--convert-to", "pdf", "--outdir", folder, report)
        pdf = report.with_suffix(".pdf")
        texts = run("pdftotext", pdf, "-").split(b"\f")
        number = next(number for number, text in enumerate(texts, 1) if b"Overview" in text)
        page = ("pdftoppm", "-singlefile", "-f", number, "-r", DPI, pdf)
        run(*page, "-png", *crop_options(run(*page, "-gray")), ROOT / "docs" / "images" / "report")


def run(*command: object) -> bytes:
    return subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout


def crop_options(graymap: bytes) -> list[object]:
    """pdftoppm's options for the part of the page that has ink, given the page as a PGM image."""
    width, height = map(int, graymap.split(maxsplit=3)[1:3])
    pixels = np.frombuffer(graymap[-width * height :], np.uint8).reshape(height, width)
    rows, columns = np.nonzero(pixels[: int(ABOVE_FOOTER * height)] < 255)
    corner = ["-x", columns.min() - MARGIN, "-y", rows.min() - MARGIN]
    return [*corner, "-W", np.ptp(columns) + 2 * MARGIN, "-H", np.ptp(rows) + 2 * MARGIN]


if __name__ == "__main__":
    main()
