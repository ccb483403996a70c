"""Cell values as continuous fields.

A block's lattice is its cell centres, rimmed by the midpoints of its outer faces and its four
corners. Joined blocks share their rim, so lattices tile the domain with no gaps.
"""

import numpy as np

from .base import Array
from .geometry import gradient, midpoints, sides
from .snapshot import Block, Snapshot


def _rim_line(nodes: Array) -> Array:
    return np.concatenate([nodes[:1], midpoints(nodes), nodes[-1:]])


def _rimmed(cells: Array, lines: list[Array]) -> Array:
    lattice = np.pad(cells, 1)
    for side, line in zip(sides(lattice), lines, strict=True):
        side[0] = line
    return lattice


def rim_points(block: Block) -> list[tuple[Array, Array]]:
    """For each side, the x and y of a corner, the faces' midpoints and the other corner."""
    pairs = zip(sides(block.x), sides(block.y), strict=True)
    return [(_rim_line(x[0]), _rim_line(y[0])) for x, y in pairs]


def lattice_points(block: Block) -> tuple[Array, Array]:
    rim = rim_points(block)
    return (
        _rimmed(block.centre_x, [x for x, _ in rim]),
        _rimmed(block.centre_y, [y for _, y in rim]),
    )


def rim_labels(snapshot: Snapshot) -> list[Array]:
    """For each side of each block, a number per rim point; points that coincide share one."""
    lines = [x + 1j * y for block in snapshot.blocks for x, y in rim_points(block)]
    places = np.round(np.concatenate(lines) / snapshot.bounds.size, 12)
    labels = np.unique(places, return_inverse=True)[1]
    return np.split(labels, np.cumsum([len(line) for line in lines])[:-1])


def _extrapolate(rim: tuple[Array, Array], x: Array, y: Array, values: Array) -> Array:
    """From the first row of cells to the rim, by the minmod of two one-sided gradients."""
    cell = np.pad(np.arange(values.shape[1]), 1, mode="edge")
    changes = []
    for rows in (slice(0, 2), slice(1, 3) if len(values) > 2 else slice(0, 2)):
        by_x, by_y = gradient(x[rows], y[rows], values[rows])
        changes.append(
            by_x[0, cell] * (rim[0] - x[0, cell]) + by_y[0, cell] * (rim[1] - y[0, cell])
        )
    return np.asarray(values[0, cell] + np.median([*changes, np.zeros(len(cell))], axis=0))


def lattice_values(snapshot: Snapshot, name: str) -> list[Array]:
    """The field on each block's lattice, averaged where rims meet."""
    lines = [
        _extrapolate(*side)
        for block in snapshot.blocks
        for side in zip(
            rim_points(block),
            sides(block.centre_x),
            sides(block.centre_y),
            sides(block[name]),
            strict=True,
        )
    ]
    labels = rim_labels(snapshot)
    flat = np.concatenate(labels)
    means = np.bincount(flat, np.concatenate(lines)) / np.bincount(flat)
    return [
        _rimmed(block[name], [means[line] for line in labels[4 * k : 4 * k + 4]])
        for k, block in enumerate(snapshot.blocks)
    ]
