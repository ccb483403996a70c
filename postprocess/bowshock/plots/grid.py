"""The grid's lines, with each block's outline."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from ..base import Window
from ..geometry import sides
from ..snapshot import Snapshot
from .layout import COLUMN_GAP, Sheet
from .style import snapshot_title
from .view import default_window, frame

MOST_LINES = 600  # each way; more would merge into one tone


def draw_grid(ax: Axes, snapshot: Snapshot, window: Window, every: int) -> None:
    for number, block in enumerate(snapshot.blocks):
        nodes = np.stack([block.x, block.y], axis=-1)
        lines = [*nodes[::every], *nodes.swapaxes(0, 1)[::every]]
        ax.add_collection(LineCollection(lines, colors=f"C{number % 10}", linewidths=0.25))
        for x, y in zip(sides(block.x), sides(block.y), strict=True):
            ax.plot(x[0], y[0], color="black", linewidth=0.7)
    frame(ax, window)


def grid_sheet(snapshot: Snapshot, window: Window | None = None, every: int | None = None) -> Sheet:
    """A body in a far field gets two views, unless the window is given."""
    sheet = Sheet()
    near, whole = window or default_window(snapshot), snapshot.bounds
    every = every or -(-max(max(block.x.shape) for block in snapshot.blocks) // MOST_LINES)
    if window or near == whole:
        draw_grid(sheet.add_field(near), snapshot, near, every)
    else:
        left, height = 0.0, 8.5 / sum(view.width / view.height for view in (whole, near))
        for view in (whole, near):
            width = height * view.width / view.height
            draw_grid(sheet.add(left, 0, width, height), snapshot, view, every)
            left += width + COLUMN_GAP
    cells = sum(block.x[1:, 1:].size for block in snapshot.blocks)
    thinning = f", one line in {every}" if every > 1 else ""
    sheet.add_heading(f"{snapshot_title(snapshot)}: {cells:,} cells{thinning}")
    return sheet
