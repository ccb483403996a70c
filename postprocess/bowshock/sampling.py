"""Interpolation of fields at arbitrary points."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from .base import Array, InputError, Table
from .lattice import lattice_points, lattice_values
from .locate import Locator
from .snapshot import Snapshot

BATCH_POINTS = 8192  # keeps the search's temporaries in cache


def sample_fields(snapshot: Snapshot, names: Sequence[str], x: ArrayLike, y: ArrayLike) -> Table:
    """As `sample`, for several fields at the cost of one search."""
    all_x, all_y = np.broadcast_arrays(np.asarray(x, dtype=float), np.asarray(y, dtype=float))
    flat_x, flat_y = all_x.ravel(), all_y.ravel()
    lattices = {name: lattice_values(snapshot, name) for name in names}
    found = {name: np.full(flat_x.size, np.nan) for name in names}
    for number, block in enumerate(snapshot.blocks):
        locator = Locator(*lattice_points(block))
        for first in range(0, flat_x.size, BATCH_POINTS):
            batch = slice(first, first + BATCH_POINTS)
            hits = locator.find(flat_x[batch], flat_y[batch])
            for name in names:
                found[name][first + hits.point] = hits.interpolate(lattices[name][number])
    return {name: values.reshape(all_x.shape) for name, values in found.items()}


def sample(snapshot: Snapshot, field: str, x: ArrayLike, y: ArrayLike) -> Array:
    """The field at points (x, y), bilinear between cell centres; NaN outside the grid."""
    return sample_fields(snapshot, [field], x, y)[field]


def sample_line(
    snapshot: Snapshot, names: Sequence[str], start: ArrayLike, end: ArrayLike, count: int
) -> Table:
    """Evenly spaced samples, with their position and their distance from the start."""
    x, y = np.linspace(np.asarray(start), np.asarray(end), count).T
    values = sample_fields(snapshot, names, x, y)
    if all(np.isnan(line).all() for line in values.values()):
        raise InputError(f"{snapshot.path}: the line meets no flow")
    return {"distance": np.hypot(x - x[0], y - y[0]), "x": x, "y": y} | values


def difference(first: Snapshot, second: Snapshot, name: str) -> list[Array]:
    """First minus second, in the first's cells; NaN where the second grid does not reach."""
    same_grid = len(first.blocks) == len(second.blocks) and all(
        np.array_equal(a.x, b.x) and np.array_equal(a.y, b.y)
        for a, b in zip(first.blocks, second.blocks, strict=True)
    )
    if same_grid:
        return [a[name] - b[name] for a, b in zip(first.blocks, second.blocks, strict=True)]
    x = np.concatenate([block.centre_x.ravel() for block in first.blocks])
    y = np.concatenate([block.centre_y.ravel() for block in first.blocks])
    ends = np.cumsum([block.centre_x.size for block in first.blocks])[:-1]
    others = np.split(sample(second, name, x, y), ends)
    return [
        block[name] - other.reshape(block[name].shape)
        for block, other in zip(first.blocks, others, strict=True)
    ]
