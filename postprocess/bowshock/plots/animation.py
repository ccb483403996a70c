"""A GIF of every snapshot, on one colour scale."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from matplotlib.animation import PillowWriter

from ..base import InputError, Window
from ..snapshot import read_snapshot
from .colours import colour_limits
from .field import draw_field
from .layout import Sheet
from .style import snapshot_title


def write_animation(
    paths: Sequence[Path],
    name: str,
    output: Path,
    *,
    fps: int,
    dpi: float,
    window: Window,
    limits: Sequence[float] | None,
    **field_options: Any,
) -> None:
    """Reads the snapshots one at a time, so a long run need not fit in memory."""
    if output.suffix.lower() != ".gif":
        raise InputError(f"{output}: an animation's extension must be gif")
    limits = limits or colour_limits(map(read_snapshot, paths), name, window)
    sheet = Sheet()
    ax = sheet.add_field(window)
    writer = PillowWriter(fps=fps)
    writer.setup(sheet.figure, output, dpi)
    for snapshot in map(read_snapshot, paths):
        ax.clear()
        draw_field(ax, snapshot, name, window=window, limits=limits, **field_options)
        sheet.add_heading(snapshot_title(snapshot))
        writer.grab_frame()
    writer.finish()
