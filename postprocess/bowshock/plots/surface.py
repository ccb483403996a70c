"""Curves along walls."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from ..base import Array, Table
from ..run import Run
from ..tables import column
from .style import finish_curves, label_of, plain

REVERSALS = {"separation": ("v", "C3"), "reattachment": ("^", "C2")}
MOST_NAMED_REVERSALS = 2
JUMP = 6  # a step this many times its neighbours' is a gap between two pieces of wall


def wall_table(run: Run, wall: str) -> Table:
    """The wall's file, with the arc length `s` and, given a free stream, `pressure_ratio`."""
    table = run.surface(wall)
    points = table["x"] + 1j * table["y"]
    steps = np.abs(np.diff(points, prepend=points[:1]))
    around = np.pad(steps, 1)
    gaps = np.flatnonzero(steps > JUMP * np.maximum(around[:-2], around[2:]))
    steps[gaps] = 0
    table["s"] = np.cumsum(steps)
    if "freestream" in run.summary:
        table["pressure_ratio"] = table["pressure"] / run.summary["freestream"]["pressure"]
    # Rows of NaN lift the pen.
    return {name: np.insert(values, gaps, np.nan) for name, values in table.items()}


def best_abscissa(tables: Sequence[Table]) -> str:
    """x; or y if the walls stand mostly upright; or arc length if a good part of them does."""
    x, y = (np.concatenate([table[axis] for table in tables]) for axis in "xy")
    if np.nanmax(y) - np.nanmin(y) > 1.5 * (np.nanmax(x) - np.nanmin(x)):
        return "y"
    return "s" if np.count_nonzero(np.diff(x) == 0) > len(x) / 4 else "x"


def _mark_reversals(ax: Axes, run: Run, walls: Sequence[str]) -> None:
    surfaces = run.summary.get("surfaces", {})
    for kind, (marker, colour) in REVERSALS.items():
        places = [x for wall in walls for x in surfaces.get(wall, {}).get(kind, [])]
        texts = sorted({f"{x:#.3g}" for x in places})
        label = kind if len(texts) > MOST_NAMED_REVERSALS else f"{kind}, $x$ = {', '.join(texts)}"
        if places:
            ax.plot(places, np.zeros(len(places)), marker, color=colour, ms=6, label=label)
            ax.legend()


def _crop_spike(ax: Axes, values: Array) -> None:
    """Friction is singular at a sharp leading edge, which would flatten the rest of the curve."""
    finite = values[np.isfinite(values)]
    cap = 1.6 * np.percentile(np.abs(finite), 90) if finite.size else 0
    if cap and finite.max() > 3 * cap:
        low = min(finite.min(), 0)
        ax.set_ylim(low - 0.08 * (cap - low), cap)


def _airfoil_sides(table: Table) -> dict[str, slice] | None:
    """The two halves of a wall that runs from its rear to its nose and back again."""
    x, y = table["x"], table["y"]
    nose = int(np.argmin(x))
    if not (0 < nose < len(x) - 1 and min(x[0], x[-1]) > x[nose] + 0.9 * np.ptp(x)):
        return None
    halves = sorted([slice(nose + 1), slice(nose, None)], key=lambda half: -y[half].mean())
    return dict(zip(["upper side", "lower side"], halves, strict=True))


def draw_surface(
    ax: Axes, run: Run, walls: Sequence[str], name: str, against: str | None = None
) -> None:
    tables = [wall_table(run, wall) for wall in walls]
    against = against or best_abscissa(tables)
    for wall, table in zip(walls, tables, strict=True):
        place = run.folder / f"surface_{wall}.csv"
        across, up = column(table, against, place), column(table, name, place)
        if len(walls) == 1 and against == "x" and (sides := _airfoil_sides(table)):
            for side, part in sides.items():
                ax.plot(across[part], up[part], label=side)
        else:
            ax.plot(across, up, label=plain(wall) if len(walls) > 1 else None)
    if name == "cp":
        ax.invert_yaxis()
    if name in ("cf", "shear"):
        ax.axhline(0, color="0.4", linewidth=0.6, zorder=1.5)
        _crop_spike(ax, np.concatenate([table[name] for table in tables]))
        if against == "x":
            _mark_reversals(ax, run, walls)
    finish_curves(ax, "arc length" if against == "s" else label_of(against), label_of(name))


def draw_reference(ax: Axes, x: Array, y: Array, label: str) -> None:
    """Sparse data as symbols, and dense data as a dashed line."""
    style = "o" if len(x) <= 80 else "--"
    ax.plot(x, y, style, color="black", mfc="none", ms=4, linewidth=1, label=plain(label))
    ax.legend()
