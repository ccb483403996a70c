import numpy as np
import pytest
from synthetic import ring, write_snapshot, write_wall

import bowshock

DELTA = 0.01
HEIGHTS = np.append(0, np.geomspace(2e-5, 0.2, 300))


def quartic(height):
    """Pohlhausen's profile: its thicknesses are 3/10 and 37/315 of the layer's."""
    eta = np.minimum(height / DELTA, 1)
    return 2 * eta - 2 * eta**3 + eta**4


def plate(folder, velocity, density=np.ones_like):
    grid = np.meshgrid(np.linspace(0, 1, 11), HEIGHTS)
    fields = {"u": lambda x, y: velocity(y), "v": lambda x, y: 0 * x}
    write_snapshot(folder, [grid], fields | {"density": lambda x, y: density(y)})
    write_wall(folder, grid)
    return bowshock.read_run(folder)


def test_flat_plate_thicknesses(tmp_path):
    profile = bowshock.wall_profile(plate(tmp_path, quartic), 0.46)
    assert profile.x == pytest.approx(0.45)
    assert profile.displacement_thickness == pytest.approx(0.3 * DELTA, rel=0.005)
    assert profile.momentum_thickness == pytest.approx(37 / 315 * DELTA, rel=0.005)


def test_density_weights_the_thicknesses(tmp_path):
    def ramp(y):
        return np.minimum(y / DELTA, 1)

    run = plate(tmp_path, lambda y: -30 * ramp(y), lambda y: 1 + ramp(y))
    profile = bowshock.wall_profile(run, 0.5)
    assert profile.displacement_thickness == pytest.approx(7 / 12 * DELTA, rel=0.005)
    assert profile.momentum_thickness == pytest.approx(DELTA / 8, rel=0.005)


def test_the_edge_lies_above_a_bubble(tmp_path):
    def separated(y):
        return np.where(y < DELTA, -0.1 * np.sin(np.pi * y / DELTA), quartic(y - DELTA))

    profile = bowshock.wall_profile(plate(tmp_path, separated), 0.5)
    assert profile.edge == pytest.approx(2 * DELTA, rel=0.05)


@pytest.mark.parametrize("handedness", [1, -1])
@pytest.mark.parametrize("y", [None, -0.8])
def test_a_curved_wall_is_measured_along_its_normal(tmp_path, handedness, y):
    def swirl(x, y):
        radius = np.hypot(x, y) / np.cos(np.pi / 128)
        return quartic(radius - 1) / radius**2

    grid = [nodes[:, ::handedness] for nodes in ring(1 + HEIGHTS)]
    fields = {"u": lambda x, y: -y * swirl(x, y), "v": lambda x, y: x * swirl(x, y)}
    write_snapshot(tmp_path, [grid], fields | {"density": lambda x, y: 1 + 0 * x})
    write_wall(tmp_path, grid)
    profile = bowshock.wall_profile(bowshock.read_run(tmp_path), 0.6, y)
    assert profile.y == pytest.approx(y or 0.8, abs=0.03)
    assert profile.displacement_thickness == pytest.approx(0.3 * DELTA, rel=0.015)


def test_endless_shear_has_no_edge(tmp_path):
    with pytest.raises(bowshock.InputError, match="no edge"):
        bowshock.wall_profile(plate(tmp_path, lambda y: y), 0.5)


def test_the_command_prints_thicknesses_and_saves_profiles(tmp_path, plot):
    plate(tmp_path, quartic)
    status, out, _ = plot("profile", tmp_path, "--x", 0.3, 0.7)
    names, figures = (line.split() for line in out.splitlines()[:2])
    assert status == 0 and (tmp_path / "profile.png").exists()
    assert float(figures[names.index("shape_factor")]) == pytest.approx(2.554, rel=0.005)
