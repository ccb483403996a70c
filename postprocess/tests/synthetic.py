"""Writes small runs, in the solver's formats, whose answers are known."""

import json

import h5py
import numpy as np

from bowshock.geometry import centres, midpoints
from bowshock.tables import write_csv

LINEAR = {
    "density": lambda x, y: 9 + 2 * x - 3 * y,
    "u": lambda x, y: 1 - 2 * y,
    "v": lambda x, y: 3 * x,
    "pressure": lambda x, y: 5 + x,
}


def rectangle(left=0, right=1, nodes=(13, 9)):
    return np.meshgrid(np.linspace(left, right, nodes[0]), np.linspace(0, 1, nodes[1]))


def skewed(left=0, right=1, nodes=(13, 9)):
    s, t = rectangle(left, right, nodes)
    return s + 0.1 * np.sin(np.pi * s) * t, t**2 + 0.05 * np.sin(np.pi * t) * s


def ring(radii, count=129):
    angle, radius = np.meshgrid(np.linspace(0, 2 * np.pi, count), radii)
    angle[:, -1] = 0
    return radius * np.cos(angle), radius * np.sin(angle)


def write_snapshot(folder, grids, fields=LINEAR, name="flow_000000.hdf", **attributes):
    folder.mkdir(exist_ok=True)
    with h5py.File(folder / name, "w") as file:
        file.attrs.update(format_version=1, time=0.5, step=7, gamma=1.4, gas_constant=2.0)
        file.attrs.update(attributes)
        for number, (x, y) in enumerate(grids, 1):
            group = file.create_group(f"blocks/{number}")
            group["x"], group["y"] = x, y
            for field, formula in fields.items():
                group[field] = formula(centres(x), centres(y))
    return folder


def write_wall(folder, grid, name="plate"):
    x, y = (midpoints(nodes[0]) for nodes in grid)
    table = {"x": x, "y": y, "pressure": 1 + x, "shear": x - 0.5, "cp": x, "cf": x - 0.5}
    write_csv(folder / f"surface_{name}.csv", table)


def write_summary(folder, **entries):
    folder.mkdir(exist_ok=True)
    (folder / "summary.json").write_text(json.dumps({"status": "converged"} | entries))
    return folder
