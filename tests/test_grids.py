"""Blocks, imported grids and refinement."""

import re

import numpy as np
import pytest

from support import CHANNEL, FIELDS, bowshock, distance, state, write_plot3d, written
from validation.runner import reference_file, set_options

ANY_SIDE = 'side = ["imin", "imax", "jmin", "jmax"]'
BY_POSITION = f"""
freestream = {{ mach = 0.8; reynolds = 500; }};
grid = {{ type = "plot3d"; file = "grid.xyz"; }};
initial = {{ density = "1.3e-5 * (2 + 0.5*exp(-20*((x - 1)^2 + (y - 0.5)^2)))"; }};
boundaries = (
  {{ {ANY_SIDE}; type = "wall"; name = "floor"; }},
  {{ {ANY_SIDE}; type = "wall"; temperature = 330; name = "lid"; where = "y > 0.5"; }},
  {{ {ANY_SIDE}; type = "inflow"; where = "x == 0"; }},
  {{ {ANY_SIDE}; type = "outflow"; where = "x == 2"; }}
);
time = {{ steps = 40; }};
"""

# Rows, columns, and how the piece is turned. One is a single cell wide; some meet part of a side.
PIECES = [
    (slice(0, 11), slice(0, 14), lambda a: a),
    (slice(0, 11), slice(13, 15), lambda a: a[::-1]),
    (slice(0, 11), slice(14, 37), lambda a: a.T),
    (slice(10, 25), slice(0, 21), lambda a: a[::-1, ::-1]),
    (slice(10, 25), slice(20, 37), lambda a: a.T[::-1]),
]


def wavy_nodes():
    s, t = np.meshgrid(np.linspace(0, 1, 37), np.linspace(0, 1, 25))
    return 2 * s + 0.3 * s * (1 - s) * np.sin(6 * t), t + 0.05 * np.sin(2 * np.pi * s)


def cut(x, y):
    return [(turn(x[rows, columns]), turn(y[rows, columns])) for rows, columns, turn in PIECES]


def cells(nodes):
    return slice(nodes.start, nodes.stop - 1)


@pytest.mark.parametrize("backend", ["fused", "staged", "serial"])
@pytest.mark.parametrize("reconstruction", ["muscl", "weno5"])
def test_turned_blocks_give_the_one_block_answer(bench, tmp_path, backend, reconstruction):
    options = ["--backend", backend, "--set", f"scheme.reconstruction={reconstruction}"]
    write_plot3d(tmp_path / "grid.xyz", [wavy_nodes()])
    whole = bench.run(BY_POSITION, *options)
    write_plot3d(tmp_path / "grid.xyz", cut(*wavy_nodes()))
    pieces = bench.run(BY_POSITION, *options)
    one = whole.snapshot().blocks[0]
    expected = [
        np.concatenate([turn(one[name][cells(j), cells(i)]).ravel() for j, i, turn in PIECES])
        for name in FIELDS
    ]
    assert distance(np.array(expected), state(pieces)) < 1e-11
    for name in ("cl", "cd", "cm", "heat_flow"):
        assert pieces.summary["surfaces"]["lid"][name] == pytest.approx(
            whole.summary["surfaces"]["lid"][name], rel=1e-9
        )
    assert np.all(np.diff(pieces.surface("floor")["x"]) > 0)


def test_turned_blocks_converge_to_the_one_block_answer(bench, tmp_path):
    drags = []
    for blocks in ([wavy_nodes()], cut(*wavy_nodes())):
        write_plot3d(tmp_path / "grid.xyz", blocks)
        settings = {"time": "", "steady": "{}", "boundaries.4.pressure": 2.1}
        drags.append(bench.run(BY_POSITION, *set_options(settings)).summary["all_walls"]["cd"])
    assert drags[1] == pytest.approx(drags[0], rel=1e-6)


def test_an_imported_grid_refines_onto_its_curves(bench, tmp_path):
    angle, radius = np.meshgrid(np.linspace(0, 2 * np.pi, 33), np.geomspace(0.5, 5, 9))
    write_plot3d(tmp_path / "ring.xyz", [(radius * np.cos(angle), radius * np.sin(angle))])
    ring = """freestream = { mach = 0.3; }; time = { steps = 1; };
    grid = { type = "plot3d"; file = "ring.xyz"; scale = 2; };
    boundaries = ({ side = "jmin"; type = "wall"; }, { side = "jmax"; type = "farfield"; });"""
    fine = bench.run(ring, "--refine", 3).snapshot().blocks[0]
    assert fine.x.shape == (25, 97)
    assert np.hypot(fine.x[0], fine.y[0]) == pytest.approx(1, abs=5e-4)
    assert bench.run(ring, "--refine", 0.5).snapshot().blocks[0].x.shape == (5, 17)
    assert "would lose" in bench.attempt(ring, "--refine", 0.2)[0].stderr


def test_check_describes_the_case_and_writes_its_grid(tmp_path):
    airfoil = """freestream = { mach = 0.5; reynolds = 5000; }; steady = { };
    grid = { type = "airfoil"; naca = "2412"; nodes = [65, 17]; };"""
    process = bowshock("check", written(tmp_path, airfoil), "--output", tmp_path / "view")
    for fact in (
        "65x17 nodes",
        "nodes 1 to 11, joins block 1 jmin, nodes 65 to 55",
        'wall "airfoil"',
        "aspect ratio",
        "Reynolds number 5000",
        "moments about (0.25, 0)",
        "limited by block 1, cell",
        "Memory needed",
    ):
        assert fact in process.stdout
    assert (tmp_path / "view" / "grid.hdf").is_file()


def test_a_run_starts_from_another_grids_snapshot(bench):
    coarse = bench.run(CHANNEL)
    start = {"initial": f'{{file="{coarse.snapshot_paths[-1]}"}}', "time.steps": 0}
    assert distance(state(coarse), state(bench.run(CHANNEL, *set_options(start)))) < 1e-15
    fine = state(bench.run(CHANNEL, *set_options(start), "--refine", 3)).reshape(4, 72, 108)
    assert distance(state(coarse), fine[:, 1::3, 1::3].reshape(4, -1)) < 0.01


def reference_grids():
    table = reference_file("README.md")
    if table is None:
        return [
            pytest.param("", "", marks=pytest.mark.skip(reason="BOWSHOCK_REFERENCE is not set"))
        ]
    return re.findall(r"^\| `(.+?)` \|.*\| (.*) \|$", table.read_text(), re.MULTILINE)


@pytest.mark.parametrize("name, notes", reference_grids())
def test_published_grids_run(bench, name, notes):
    case = f"""freestream = {{ mach = 0.3; }}; time = {{ steps = 3; }};
    grid = {{ type = "plot3d"; file = "{reference_file("plot3d") / name}"; }};
    boundaries = {{ {ANY_SIDE}; type = "farfield"; }};"""
    process, _ = bench.attempt(case)
    assert process.returncode == (2 if "true 3D" in notes else 0), process.stderr


def test_check_shows_a_grid_that_has_no_boundaries_yet(tmp_path):
    case = written(tmp_path, CHANNEL)
    process = bowshock("check", case, "--set", "boundaries=", "--output", tmp_path / "grid")
    assert process.returncode == 2 and "has no boundary" in process.stderr
    assert "block 1: 37x25 nodes" in process.stdout
    assert (tmp_path / "grid" / "grid.hdf").is_file()
