"""NIST's 27 nonlinear problems, read from their files."""

import re
from typing import NamedTuple

import numpy as np

from tests.reference import REFERENCE

# In order of NIST's difficulty.
NAMES = """Misra1a Chwirut2 Chwirut1 Lanczos3 Gauss1 Gauss2 DanWood Misra1b Kirby2 Hahn1 Nelson MGH17 Lanczos1
Lanczos2 Gauss3 Misra1c Misra1d Roszman1 ENSO MGH09 Thurber BoxBOD Rat42 MGH10 Eckerle4 Rat43 Bennett5""".split()  # noqa: SIM905
# Parameters that can change places without changing the curve.
INTERCHANGEABLE = {
    "Lanczos": [[0, 1], [2, 3], [4, 5]],
    "Gauss": [[2, 3, 4], [5, 6, 7]],
    "MGH17": [[1, 3], [2, 4]],
    "ENSO": [[3, 4, 5], [6, 7, 8]],
}


class NistCurve(NamedTuple):
    name: str
    text: str
    table: list[list]
    starts: np.ndarray
    estimates: np.ndarray
    errors: np.ndarray

    @property
    def parameters(self):
        return [f"b{j + 1}" for j in range(len(self.estimates))]

    def start(self, number):
        return [list(pair) for pair in zip(self.parameters, self.starts[number].tolist(), strict=True)]

    def in_order(self, found):
        """The places of NIST's parameters among estimates that were found with no start to tell them apart."""
        order = np.arange(len(found))
        groups = np.array(INTERCHANGEABLE.get(self.name, INTERCHANGEABLE.get(self.name[:-1], [[0]])))
        key = 0 if self.name == "ENSO" else -1 if self.name[0] != "G" else 1
        order[groups[np.argsort(self.estimates[groups[:, key]])]] = groups[np.argsort(found[groups[:, key]])]
        return order


def nist_curve(name):
    text = (REFERENCE / "nist" / "nls" / f"{name}.dat").read_text()
    model = re.search(r"^\s*((?:y|log\[y\])\s*=.*?)\+\s*e\s*$", text, re.DOTALL | re.MULTILINE)[1]
    model = " ".join(model.replace("[", "(").replace("]", ")").split())
    figures = np.array([line.split() for line in re.findall(r"^\s*b\d+ *=(.*)", text, re.MULTILINE)], float).T
    labels, *rows = (line.split() for line in text.rpartition("Data:")[2].strip().splitlines())
    return NistCurve(name, model, [labels, *np.array(rows, float).tolist()], figures[:2], *figures[2:])


def digits(found, certified):
    """The correct digits of the worst figure. NIST certifies 11."""
    return float(-np.log10(np.nan_to_num(np.abs(found / certified - 1), nan=1).max().clip(1e-11, 1)))
