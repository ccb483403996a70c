"""Laminar flows over walls and in boxes."""

import numpy as np

from bowshock import sample

from ..flow import nodes_of
from ..measures import Measures, at_most, eight_orders, near, noted, skipped, within_percent
from ..numerics import largest, relative_l1
from ..pictures import POINTS, THEORY, Curve, curves, field
from ..runner import reference_file
from ..trial import Trial

# Ghia, Ghia and Shin (1982), Re 1000: u against y at x = 0.5, and v against x at y = 0.5.
# fmt: off
GHIA_U = {
    0.0547: -0.18109, 0.0625: -0.20196, 0.0703: -0.22220, 0.1016: -0.29730, 0.1719: -0.38289,
    0.2813: -0.27805, 0.4531: -0.10648, 0.5000: -0.06080, 0.6172: 0.05702, 0.7344: 0.18719,
    0.8516: 0.33304, 0.9531: 0.46604, 0.9609: 0.51117, 0.9688: 0.57492, 0.9766: 0.65928,
}
GHIA_V = {
    0.0625: 0.27485, 0.0703: 0.29012, 0.0781: 0.30353, 0.0938: 0.32627, 0.1563: 0.37095,
    0.2266: 0.33075, 0.2344: 0.32235, 0.5000: 0.02526, 0.8047: -0.31966, 0.8594: -0.42665,
    0.9063: -0.51550, 0.9453: -0.39188, 0.9531: -0.33714, 0.9609: -0.27669, 0.9688: -0.21388,
}
# fmt: on
# Zhou, Xu and Liu (2018): the peaks of wall density, by their x.
ZHOU_PEAKS = {0.523: 52.65, 0.732: 108.39, 0.862: 117.65}


def couette(trial: Trial) -> Measures:
    """Compressible Couette flow

    `couette.cfg` against the exact profiles, u = 2y and T = 1 + Pr u (2 − u) / 2cp.
    """
    run, mu, speed, prandtl, cp = trial.shipped("couette"), 0.02, 2, 0.72, 3.5
    block, wall = run.snapshot().blocks[0], run.surface("fixed")
    y = block.centre_y[:, 0]
    exact = {"u": speed * y, "temperature": 1 + prandtl * speed**2 * y * (1 - y) / (2 * cp)}
    panels = []
    for name, profile in exact.items():
        yield at_most(f"{name}, largest error", largest(block[name].T - profile), 1e-4)
        ours = Curve("Bowshock", block[name][:, 0], y, "o")
        panels.append(curves(name, "y", ours, Curve("exact", profile, y, THEORY)))
    yield within_percent("wall shear", wall["shear"].mean(), mu * speed, 0.1)
    yield within_percent(
        "heat flux into the gas", wall["heat_flux"].mean(), -mu * speed**2 / 2, 0.1
    )
    yield eight_orders(run)
    trial.show(*panels)


def flat_plate(trial: Trial) -> Measures:
    """Laminar flat plate

    `flat_plate.cfg`, at Mach 0.2, against Blasius's skin friction, cf √Re_x = 0.664.
    """
    run, length, reynolds, blasius = trial.shipped("flat_plate"), 0.3048, 1301233, 0.664
    x = run.surface()["x"] / length
    friction = run.surface()["cf"] * np.sqrt(reynolds * x)
    middle = friction[(x > 0.1) & (x < 0.9)]
    worst = middle[np.abs(middle - blasius).argmax()]
    yield within_percent("cf √Re_x, the worst from 10% to 90% of the plate", worst, blasius, 1)
    yield eight_orders(run)
    lines = Curve("Bowshock", x, friction), Curve("Blasius", [0, 1], [blasius] * 2, THEORY)
    trial.show(
        field(run.snapshot(), "mach", window=(-0.02, length, 0, 0.003), equal=False),
        curves("$x/L$", r"$C_f \sqrt{Re_x}$", *lines, ylim=(0.63, 0.70)),
    )


def cavity(trial: Trial) -> Measures:
    """Lid-driven cavity

    `cavity.cfg`, at Re 1000 with the lid at Mach 0.1, against the incompressible centre-line
    velocities of Ghia, Ghia and Shin (1982). Errors are over the lid's speed.
    """
    run, along = trial.shipped("cavity"), np.linspace(0, 1, 201)
    snapshot, panels = run.snapshot(), []
    for name, axis, table in (("u", "y", GHIA_U), ("v", "x", GHIA_V)):
        stations, published = np.array(list(table.items())).T
        at_stations, line = (
            sample(snapshot, name, *((0.5, points) if axis == "y" else (points, 0.5)))
            for points in (stations, along)
        )
        yield at_most(f"{name} along {axis}, largest error", largest(at_stations - published), 0.02)
        ghia = Curve("Ghia et al.", stations, published, POINTS)
        panels.append(curves(axis, name, Curve("Bowshock", along, line), ghia))
    yield eight_orders(run)
    trial.show(field(snapshot, "speed", contours=12), *panels)


def viscous_shock_tube(trial: Trial) -> Measures:
    """Viscous shock tube

    `viscous_shock_tube.cfg`: Daru and Tenaud's case at Re 200, against the wall density of Zhou, Xu
    and Liu (2018) on 1500x750 cells, as distributed with OpenSBLI. The full-size check takes
    `--refine 2`, since the shipped grid is too coarse for its tolerance.
    """
    run = trial.shipped("viscous_shock_tube", *trial.pick(("--refine", 2), ()))
    wall = run.surface("floor")
    shown = wall["x"] > 0.3
    x, density = wall["x"][shown], (1.4 * wall["pressure"] / wall["temperature"])[shown]
    lines, name = (
        [Curve("Bowshock", x, density)],
        "wall density, relative L1 error, x from 0.3 to 1",
    )
    if path := reference_file("viscous_shock_tube/zhou2018_wall_density_Re200.txt"):
        published = np.interp(x, *np.loadtxt(path).T)
        yield at_most(name, relative_l1(density, published), trial.pick(0.015, 0.15))
        lines.append(Curve("Zhou et al.", x, published, THEORY))
    else:
        yield skipped(name)
    for place, height in ZHOU_PEAKS.items():
        peak = np.where(np.abs(x - place) < 0.04, density, 0).argmax()
        yield near(f"place of the peak near x = {place}", x[peak], place, trial.pick(0.005, 0.04))
        yield within_percent("its density", density[peak], height, trial.pick(3, 10))
    yield noted("nodes", nodes_of(run))
    yield noted("seconds", run.summary["solve_seconds"])
    trial.show(
        field(run.snapshot(), "density", window=(0.4, 1, 0, 0.35), contours=20),
        curves("x", "wall density", *lines),
    )
