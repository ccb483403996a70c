"""Geometry and differences on one structured block, indexed [j, i]."""

import numpy as np

from .base import Array


def corners(nodes: Array) -> tuple[Array, Array, Array, Array]:
    """Each cell's values at (j, i), (j, i+1), (j+1, i) and (j+1, i+1)."""
    return nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, :-1], nodes[1:, 1:]


def midpoints(line: Array) -> Array:
    return np.asarray(0.5 * (line[:-1] + line[1:]))


def centres(nodes: Array) -> Array:
    return midpoints(midpoints(nodes).T).T


def areas(x: Array, y: Array) -> Array:
    xa, xb, xc, xd = corners(x)
    ya, yb, yc, yd = corners(y)
    return np.asarray(0.5 * np.abs((xd - xa) * (yc - yb) - (yd - ya) * (xc - xb)))


def sides(values: Array) -> list[Array]:
    """Views whose first row lies along jmin, jmax, imin and imax, and whose rows go inwards."""
    return [values, values[::-1], values.T, values.T[::-1]]


def _slope(values: Array, axis: int) -> Array:
    if values.shape[axis] == 1:
        return np.zeros_like(values)
    return np.asarray(np.gradient(values, axis=axis))


def gradient(x: Array, y: Array, values: Array) -> tuple[Array, Array]:
    """d/dx and d/dy by the chain rule: exact for a linear field on any grid."""
    if values.size == 1:
        return np.zeros_like(values), np.zeros_like(values)
    x_j, y_j, by_j = (_slope(array, 0) for array in (x, y, values))
    x_i, y_i, by_i = (_slope(array, 1) for array in (x, y, values))
    # Nothing varies across a block that is one cell thick.
    if values.shape[0] == 1:
        x_j, y_j = -y_i, x_i
    if values.shape[1] == 1:
        x_i, y_i = y_j, -x_j
    jacobian = x_i * y_j - x_j * y_i
    return (by_i * y_j - by_j * y_i) / jacobian, (by_j * x_i - by_i * x_j) / jacobian
