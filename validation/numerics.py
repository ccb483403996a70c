"""Small numerical tools, so that the suite needs nothing beyond NumPy."""

from collections.abc import Callable

import numpy as np

from bowshock.base import Array


def root(function: Callable[[float], float], low: float, high: float) -> float:
    """By bisection; the function must change sign between the bounds."""
    rising = function(high) > function(low)
    for _ in range(100):
        middle = (low + high) / 2
        low, high = (low, middle) if (function(middle) > 0) == rising else (middle, high)
    return (low + high) / 2


def running_integral(values: Array, x: Array) -> Array:
    return np.append(0, np.cumsum(np.diff(x) * (values[1:] + values[:-1]) / 2))


def crossings(x: Array, values: Array, level: float) -> Array:
    """Every x at which the curve passes the level."""
    excess = values - level
    k = np.flatnonzero((excess[:-1] > 0) != (excess[1:] > 0))
    return np.asarray(x[k] + (x[k + 1] - x[k]) * excess[k] / (excess[k] - excess[k + 1]))


def largest(values: Array) -> float:
    return float(np.abs(values).max())


def relative_l1(values: Array, reference: Array) -> float:
    return float(np.abs(values - reference).sum() / np.abs(reference).sum())
