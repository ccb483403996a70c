"""Colour maps and ranges for fields."""

from collections.abc import Iterable

import numpy as np

from ..base import Array, Window
from ..snapshot import Snapshot

SIGNED = {"u", "v", "vorticity"}
# Gradients peak at walls and shocks, far above what the rest of the picture holds.
CLIPPED_PERCENTILE = {"vorticity": 90, "schlieren": 98}
MOST_VALUES = 250_000


def shown_values(snapshot: Snapshot, name: str, window: Window) -> Array:
    """The finite values in the cells that have a corner in the window, or else in all cells."""
    inside = [block[name][window.holds(block.x, block.y)[1:, 1:]] for block in snapshot.blocks]
    values = np.concatenate(inside)
    if not values.size:
        values = np.concatenate([block[name].ravel() for block in snapshot.blocks])
    return np.asarray(values[np.isfinite(values)])


def _range_of(name: str, values: Array) -> tuple[float, float]:
    low, high = values.min(), values.max()
    if name in CLIPPED_PERCENTILE:
        sizes = np.abs(values[:: 1 + values.size // MOST_VALUES])
        cap = max(np.percentile(sizes, CLIPPED_PERCENTILE[name]), 0.02 * sizes.max())
        return (-cap if name in SIGNED else 0), cap
    return low, high


def colour_limits(snapshots: Iterable[Snapshot], name: str, window: Window) -> tuple[float, float]:
    """One range for all the snapshots, centred on zero if a signed field has both signs."""
    shown = (shown_values(snapshot, name, window) for snapshot in snapshots)
    ranges = np.array([_range_of(name, values) for values in shown if values.size] or [(0, 1)])
    low, high = float(ranges.min()), float(ranges.max())
    size = max(-low, high)
    if high - low <= 1e-12 * size:
        margin = 0.01 * size or 1
        return (0 if name == "schlieren" else low - margin), high + margin
    return (-size, size) if name in SIGNED and low < 0 < high else (low, high)


def overflow(snapshot: Snapshot, name: str, window: Window, limits: tuple[float, float]) -> str:
    """Which ends of the colour bar need an arrow, as matplotlib names them."""
    values = shown_values(snapshot, name, window)
    below, above = (values < limits[0]).any(), (values > limits[1]).any()
    return ("both" if above else "min") if below else ("max" if above else "neither")


def colour_map(name: str, limits: tuple[float, float]) -> str:
    if limits[0] == -limits[1]:
        return "RdBu_r"
    return {"schlieren": "gray_r", "temperature": "inferno"}.get(name, "viridis")
