"""Finds the quadrilateral of a structured mesh that holds each of many points."""

from functools import reduce
from typing import NamedTuple

import numpy as np

from .base import Array
from .geometry import corners

NEWTON_STEPS = 6
SLACK = 1e-7  # of a quadrilateral's size, so that points on its edge count as inside


class Hits(NamedTuple):
    """Point number `point` lies in quadrilateral [j, i], a share s along i and t along j."""

    point: Array
    j: Array
    i: Array
    s: Array
    t: Array

    def interpolate(self, values: Array) -> Array:
        a, b, c, d = (corner[self.j, self.i] for corner in corners(values))
        return np.asarray(a + self.s * (b - a) + self.t * (c - a + self.s * (a - b - c + d)))


def _pyramid(values: Array) -> list[Array]:
    """The greatest value in each quadrilateral, then in each 2 by 2 of them; coarsest first."""
    levels: list[Array] = []
    level = reduce(np.maximum, corners(values))
    while not levels or level.size > 1:
        padding = [(0, size % 2) for size in level.shape]
        level = np.pad(level, padding, constant_values=-np.inf)
        levels.append(level)
        level = np.maximum(level[::2], level[1::2])
        level = np.maximum(level[:, ::2], level[:, 1::2])
    return levels[::-1]


def _cross(a: Array, b: Array) -> Array:
    return np.asarray(a.real * b.imag - a.imag * b.real)


class Locator:
    """A quadtree of bounding boxes in index space, which suits any stretching or handedness."""

    def __init__(self, x: Array, y: Array) -> None:
        self.x, self.y = x, y
        self.levels = list(zip(*(_pyramid(values) for values in (x, -x, y, -y)), strict=True))
        self.round_off = 1e-13 * max(bound.max() for bound in self.levels[0])

    def _candidates(self, x: Array, y: Array) -> tuple[Array, Array, Array]:
        limits = [values - self.round_off for values in (x, -x, y, -y)]
        point: Array = np.arange(len(x))
        j: Array = np.zeros_like(point)
        i: Array = np.zeros_like(point)
        for bounds in self.levels:
            width = bounds[0].shape[1]
            box = np.add.outer(2 * (j * width + i), [0, 1, width, width + 1]).ravel()
            point = point.repeat(4)
            for bound, limit in zip(bounds, limits, strict=True):
                kept = np.flatnonzero(limit.take(point) <= bound.take(box))
                point, box = point.take(kept), box.take(kept)
            j, i = np.divmod(box, width)
        return point, j, i

    def find(self, x: Array, y: Array) -> Hits:
        """Inverts each candidate's bilinear map by Newton's method, in the complex plane."""
        point, j, i = self._candidates(x, y)
        pairs = zip(corners(self.x), corners(self.y), strict=True)
        a, b, c, d = (corner_x[j, i] + 1j * corner_y[j, i] for corner_x, corner_y in pairs)
        target, along, across, twist = x[point] + 1j * y[point] - a, b - a, c - a, a - b - c + d
        s, t = np.full((2, len(point)), 0.5)
        with np.errstate(all="ignore"):
            for _ in range(NEWTON_STEPS):
                by_s, by_t = along + t * twist, across + s * twist
                miss, jacobian = target - s * by_s - t * across, _cross(by_s, by_t)
                step_s, step_t = _cross(miss, by_t) / jacobian, _cross(by_s, miss) / jacobian
                s, t = s + step_s, t + step_t
            settled = np.abs(step_s) + np.abs(step_t) < 1e-4
        inside = settled & (np.maximum(np.abs(s - 0.5), np.abs(t - 0.5)) <= 0.5 + SLACK)
        return Hits(point[inside], j[inside], i[inside], s[inside], t[inside])
