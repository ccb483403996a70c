"""The command that compares three grids."""

import math
import sys

from ..base import InputError, unknown
from ..grid_study import main_quantities, quantities, richardson, spacing
from ..run import Run, read_run
from .options import Arguments


def _value(run: Run, name: str) -> float:
    found = quantities(run)
    if name not in found:
        raise unknown(run.folder / "summary.json", "quantity", name, found)
    return found[name]


def _row(name: str, spacings: list[float], values: list[float]) -> list[str]:
    estimate = richardson(spacings, values)
    figures = [*((value, ".6g") for value in values), (estimate.order, ".2f")]
    figures += [(estimate.extrapolated, ".6g"), (estimate.gci, ".2%")]
    cells = ["-" if math.isnan(value) else format(value, form) for value, form in figures]
    return [name, *cells, estimate.behaviour]


def study(args: Arguments) -> None:
    runs = sorted(map(read_run, args.runs), key=lambda run: -spacing(run, args.dimensions))
    spacings = [spacing(run, args.dimensions) for run in runs]
    for run in runs[1:]:
        if run.summary.get("freestream") != runs[0].summary.get("freestream"):
            raise InputError(f"{run.folder}: its free stream is not that of {runs[0].folder}")
    names = args.quantities or main_quantities(runs)
    if not names:
        raise InputError(f"{runs[0].folder}: the runs share no wall forces; give --quantities")
    rows = [["quantity", "coarse", "medium", "fine", "order", "extrapolated", "GCI", "convergence"]]
    rows += [_row(name, spacings, [_value(run, name) for run in runs]) for name in names]
    for run in runs:
        status = run.summary.get("status")
        if status not in ("converged", "finished"):
            print(f"bowshock-plot: warning: {run.folder} has status {status}", file=sys.stderr)
    print(f"Refinement ratios {spacings[0] / spacings[1]:.4g} and {spacings[1] / spacings[2]:.4g}")
    widths = [max(map(len, cells)) for cells in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
