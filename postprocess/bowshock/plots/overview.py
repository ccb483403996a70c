"""The one picture that best sums up a run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes

from ..base import InputError, Window
from ..case import is_steady
from ..run import Run
from ..snapshot import Snapshot, read_snapshot
from . import history
from .bubble import bubble_window, draw_bubble
from .colours import colour_limits, shown_values
from .field import draw_field
from .grid import grid_sheet
from .layout import Sheet, size_in_inches
from .streamlines import BACKDROP, draw_streamlines
from .style import finish_curves, label_of, plain, snapshot_title
from .surface import draw_surface
from .sweep import sweep_sheet
from .view import default_window, find_body

Panel = Callable[[Axes], None]
WIDE = 0.75  # a field with less height per width than this has its line plots below it
NEARLY_CONSTANT = 0.15  # a smaller relative range of density marks a low-speed flow


def _wall_panels(run: Run, has_body: bool) -> list[Panel]:
    walls = run.surface_names
    if not walls:
        return []
    first = run.surface(walls[0])
    names = ["pressure_ratio" if "freestream" in run.summary else "pressure"]
    if has_body and "cp" in first:
        names = ["cp"]
    if any(run.surface(wall)["shear"].any() for wall in walls):
        names.append("cf" if "cf" in first else "shear")
    return [partial(draw_surface, run=run, walls=walls, name=name) for name in names]


def _panels(run: Run, snapshot: Snapshot | None) -> list[Panel]:
    has_rows = len(run.history.get("step", ())) > 0
    steady = is_steady(snapshot.case) if snapshot else has_rows and not run.history["time"].any()
    has_wall_curves = steady and not (snapshot and _tube_axis(snapshot))
    panels = _wall_panels(run, bool(snapshot and find_body(snapshot))) if has_wall_curves else []
    if has_rows and not panels and history.force_columns(run.history):
        panels.append(partial(history.draw_forces, history=run.history))
    if not steady and history.probe_columns(run.probes, "pressure"):
        panels.append(partial(history.draw_probes, probes=run.probes))
    if has_rows and (steady or snapshot is None or run.summary.get("status") == "diverged"):
        panels.append(partial(history.draw_residuals, history=run.history))
    return panels


def _tube_axis(snapshot: Snapshot) -> str | None:
    """The direction of a flow that is only a few cells wide and uniform across them."""
    block = snapshot.blocks[0]
    short = int(np.argmin(block.x.shape))
    if len(snapshot.blocks) > 1 or block.x.shape[short] > 5:
        return None
    for values in (block[name] for name in ("density", "u", "v") if name in block.stored):
        if np.ptp(values, axis=short).max() > 1e-6 * max(np.abs(values).max(), 1e-6):
            return None
    spans = [np.ptp(nodes, axis=1 - short).max() for nodes in (block.x, block.y)]
    return "x" if spans[0] >= spans[1] else "y"


def _draw_tube(sheet: Sheet, snapshot: Snapshot, axis: str) -> None:
    block = snapshot.blocks[0]
    short = int(np.argmin(block.x.shape))
    velocities = [name for name in "uv" if name in block]
    velocity = max(velocities, key=lambda name: np.abs(block[name]).max(), default="u")
    names = [name for name in ("density", velocity, "pressure") if name in block] or block.stored
    position = (block.centre_x if axis == "x" else block.centre_y).mean(axis=short)
    for ax, name in zip(sheet.add_panels(len(names), 2.4), names, strict=True):
        ax.plot(position, block[name].mean(axis=short))
        finish_curves(ax, label_of(axis), label_of(name))


def _telling_field(snapshot: Snapshot, window: Window) -> str:
    steady, has_body = is_steady(snapshot.case), find_body(snapshot) is not None
    choices = ["mach"] if steady and has_body else []
    if "density" in snapshot.fields:
        density = shown_values(snapshot, "density", window)
        if density.size and np.ptp(density) < NEARLY_CONSTANT * density.max():
            choices.append("vorticity" if has_body else "speed" if steady else "density")
    choices += ["density", "mach", "pressure", *snapshot.blocks[0].stored]
    return next(name for name in choices if name in snapshot.fields)


def _outer_limits(
    snapshot: Snapshot, name: str, window: Window, strip: Window
) -> tuple[float, float]:
    """Spends the colours on the shocks, and leaves the darkest to mark the boundary layer."""
    low, high = colour_limits([snapshot], name, window._replace(bottom=strip.top + strip.height))
    return low - 0.25 * (high - low), high


def _draw_flow(sheet: Sheet, run: Run, snapshot: Snapshot, panel_count: int) -> list[Axes]:
    """Draws the field, and returns axes for the line plots."""
    window = default_window(snapshot)
    name, strip = _telling_field(snapshot, window), bubble_window(run, snapshot, window)
    is_wide = window.height < WIDE * window.width or strip is not None
    ax = sheet.add_field(window) if is_wide else sheet.add_field(window, 6)
    if name == "speed":
        draw_field(ax, snapshot, name, window=window, cmap=BACKDROP)
        draw_streamlines(ax, snapshot, window)
    else:
        limits = _outer_limits(snapshot, name, window, strip) if strip else None
        contours = 20 if is_steady(snapshot.case) else 0
        draw_field(ax, snapshot, name, window=window, limits=limits, contours=contours)
    if strip:
        draw_bubble(sheet.add(0, sheet.next_top, size_in_inches(ax)[0], 1.3), snapshot, strip)
    if is_wide or not panel_count:
        return sheet.add_panels(panel_count)
    return sheet.add_column(panel_count, ax)


def _run_sheet(run: Run, snapshot: Snapshot | None) -> Sheet:
    sheet, panels = Sheet(), _panels(run, snapshot)
    if snapshot is None:
        if not panels:
            raise InputError(f"{run.folder}: holds no snapshot, history or sweep to plot")
        axes = sheet.add_panels(len(panels), 3)
    elif axis := _tube_axis(snapshot):
        _draw_tube(sheet, snapshot, axis)
        axes = sheet.add_panels(len(panels))
    else:
        axes = _draw_flow(sheet, run, snapshot, len(panels))
    for panel, ax in zip(panels, axes, strict=True):
        panel(ax)
    title = snapshot_title(snapshot) if snapshot else run_title(run)
    status = str(run.summary.get("status", "unfinished")).replace("_", " ")
    sheet.add_heading(
        title if status in ("converged", "finished") else f"{title} ({plain(status)})"
    )
    return sheet


def run_title(run: Run) -> str:
    return plain(run.summary.get("title") or run.folder.resolve().name)


def overview_sheet(path: Path) -> Sheet:
    """For a run's folder, a sweep's folder, or one snapshot or grid file."""
    if (path / "sweep.csv").exists():
        return sweep_sheet(path)
    run = Run(path if path.is_dir() else path.parent)
    if path.is_dir() and not run.snapshot_paths and not (path / "grid.hdf").exists():
        return _run_sheet(run, None)
    snapshot = read_snapshot(path)
    return _run_sheet(run, snapshot) if snapshot.fields else grid_sheet(snapshot)
