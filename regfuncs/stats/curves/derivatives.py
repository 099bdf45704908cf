"""Exact derivatives of any function that is written with numpy's arithmetic, by passing it stand-ins for arrays."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

Function: TypeAlias = Callable[[Sequence[Any]], Any]

# For each argument of a function: its derivative, from the result and the arguments.
_RULES: dict[np.ufunc, tuple[Callable[..., Any], ...]] = {
    np.add: (lambda f, a, b: 1.0, lambda f, a, b: 1.0),
    np.subtract: (lambda f, a, b: 1.0, lambda f, a, b: -1.0),
    np.multiply: (lambda f, a, b: b, lambda f, a, b: a),
    np.divide: (lambda f, a, b: np.divide(1, b), lambda f, a, b: -f / b),
    np.power: (lambda f, a, b: b * np.power(a, b - 1.0), lambda f, a, b: _times(f, np.log(a))),
    np.negative: (lambda f, a: -1.0,),
    np.absolute: (lambda f, a: np.sign(a),),
    np.exp: (lambda f, a: f,),
    np.log: (lambda f, a: np.divide(1, a),),
    np.log10: (lambda f, a: 1 / (a * np.log(10)),),
    np.sqrt: (lambda f, a: 0.5 / f,),
    np.sin: (lambda f, a: np.cos(a),),
    np.cos: (lambda f, a: -np.sin(a),),
    np.tan: (lambda f, a: 1 + f * f,),
    np.arctan: (lambda f, a: 1 / (1 + a * a),),
    np.tanh: (lambda f, a: np.cosh(a) ** -2,),
}


class _Dual(NDArrayOperatorsMixin):
    """A value, and its derivative by each argument on which it depends."""

    def __init__(self, value: Any, slopes: dict[int, Any]) -> None:
        self.value, self.slopes = value, slopes

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *given: Any) -> "_Dual":
        values = [one.value if isinstance(one, _Dual) else one for one in given]
        result, slopes = ufunc(*values), dict[int, Any]()
        for one, rule in zip(given, _RULES[ufunc], strict=True):
            if isinstance(one, _Dual):
                factor = rule(result, *values)
                for j, slope in one.slopes.items():
                    part = _times(factor, slope)
                    slopes[j] = slopes[j] + part if j in slopes else part
        return _Dual(result, slopes)


def _times(a: Any, b: Any) -> Any:
    """Zero times infinity is zero here: a curve that has levelled off, as at a dose of 0, does not move."""
    if type(a) is float and a == 1:
        return b
    if type(b) is float and b == 1:
        return a
    product = np.multiply(a, b)
    return np.where((a == 0) | (b == 0), 0.0, product) if np.isnan(product).any() else product


def differentiate(function: Function, at: Sequence[Any], by: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The function's values, and its derivatives by the arguments `by` along a new last axis."""
    result = function([_Dual(value, {j: 1.0}) if j in by else value for j, value in enumerate(at)])
    values = np.asarray(result.value if by else result)
    slopes = np.empty((len(by), *values.shape))
    for place, j in enumerate(by):
        slopes[place] = result.slopes[j]
    return values, np.moveaxis(slopes, 0, -1)


class _Degree(NDArrayOperatorsMixin):
    """The degree of a polynomial in some arguments. Anything past 1 counts as 2."""

    def __init__(self, degree: int) -> None:
        self.degree = degree

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *given: Any) -> "_Degree":
        degrees = [one.degree if isinstance(one, _Degree) else 0 for one in given]
        if ufunc is np.multiply:
            return _Degree(sum(degrees))
        if ufunc in (np.add, np.subtract, np.negative) or (ufunc is np.divide and not degrees[1]):
            return _Degree(max(degrees))
        return _Degree(2 * any(degrees))


def linear_arguments(function: Function, count: int, among: Collection[int]) -> list[int]:
    """Some of `among`, in which the function is linear all at once, and to which no other can be added."""
    found: list[int] = []
    for j in among:
        if function([_Degree(k == j or k in found) for k in range(count)]).degree == 1:
            found.append(j)
    return found
