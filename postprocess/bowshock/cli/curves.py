"""The commands that draw or tabulate curves."""

import numpy as np

from ..base import InputError
from ..boundary_layer import Profile, wall_profile
from ..plots import history as histories
from ..plots.layout import Sheet
from ..plots.overview import run_title
from ..plots.profile import profile_sheet
from ..plots.style import finish_curves, label_of, snapshot_title
from ..plots.surface import draw_surface
from ..run import read_run
from ..sampling import sample_line
from ..tables import column, write_csv
from . import options
from .options import Arguments

PROFILE_FIGURES = (
    "x",
    "y",
    "edge",
    "edge_velocity",
    "thickness_99",
    "displacement_thickness",
    "momentum_thickness",
    "shape_factor",
)


def surface(args: Arguments) -> None:
    run, sheet = read_run(args.path), Sheet()
    walls = [run.surface_name(wall) for wall in args.wall or run.surface_names or [None]]
    name = args.quantity or ("cp" if "cp" in run.surface(walls[0]) else "pressure")
    (ax,) = sheet.add_stack(1)
    draw_surface(ax, run, walls, name, args.against)
    options.overlay_reference(args, ax)
    ax.set(xlim=args.xlim or ax.get_xlim(), ylim=args.ylim or ax.get_ylim())
    sheet.add_heading(run_title(run))
    options.save(args, sheet, f"surface_{name}")


def history(args: Arguments) -> None:
    run, sheet = read_run(args.path), Sheet()
    if not len(run.history.get("step", ())):
        raise InputError(f"{args.path / 'history.csv'}: missing, or has no rows")
    names = args.names or [
        *histories.force_columns(run.history),
        *histories.probe_columns(run.probes, "pressure"),
    ]
    axes = sheet.add_stack(len(names) + (not args.names))
    if not args.names:
        histories.draw_residuals(axes.pop(0), run.history)
    for ax, name in zip(axes, names, strict=True):
        column(run.history | run.probes, name, args.path)
        table = run.history if name in run.history else run.probes
        histories.draw_series(ax, table, [name], label_of(name))
    sheet.add_heading(run_title(run))
    options.save(args, sheet, "history")


def line(args: Arguments) -> None:
    snapshot = options.chosen_snapshot(args)
    names = args.fields or snapshot.blocks[0].stored or ["density"]
    table = sample_line(snapshot, names, args.start, args.end, args.points)
    path = options.output_path(args, "line.csv")
    if path.suffix.lower() == ".csv":
        if args.reference:
            raise InputError(f"{path}: --reference needs a picture; give -o FILE.png")
        write_csv(path, table)
        print(path)
        return
    sheet = Sheet()
    against = "x" if args.start[1] == args.end[1] else "distance"
    against = "y" if args.start[0] == args.end[0] else against
    axes = sheet.add_stack(len(names)) if len(names) < 3 else sheet.add_panels(len(names))
    for ax, name in zip(axes, names, strict=True):
        ax.plot(table[against], table[name])
        finish_curves(ax, label_of(against), label_of(name))
    options.overlay_reference(args, axes[0])
    sheet.add_heading(snapshot_title(snapshot))
    options.save(args, sheet, "line")


def _print_profiles(profiles: list[Profile]) -> None:
    print(*(f"{name:>11}" for name in PROFILE_FIGURES))
    for found in profiles:
        print(*(f"{getattr(found, name):{max(11, len(name))}.5g}" for name in PROFILE_FIGURES))


def profile(args: Arguments) -> None:
    run, snapshot = read_run(options.folder_of(args.path)), options.chosen_snapshot(args)
    choices = {"wall": args.wall, "edge": args.edge, "tolerance": args.tolerance}
    stations = args.x or [None]
    profiles = [wall_profile(run, x, args.y, snapshot=snapshot, **choices) for x in stations]
    _print_profiles(profiles)
    if args.output and args.output.suffix.lower() == ".csv":
        tables = [found.table for found in profiles]
        joined = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
        write_csv(args.output, joined)
        print(args.output)
        return
    sheet = profile_sheet(profiles)
    sheet.add_heading(snapshot_title(snapshot))
    options.save(args, sheet, "profile")
