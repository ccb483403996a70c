import numpy as np
import pytest
from synthetic import LINEAR, rectangle, ring, skewed, write_snapshot

import bowshock

GRIDS = {
    "skewed": [skewed()],
    "left-handed": [[nodes.T for nodes in skewed()]],
    "two blocks": [skewed(0, 0.5), [nodes[::-1] for nodes in skewed(0.5, 1)]],
}


@pytest.mark.parametrize("grid", GRIDS)
def test_a_linear_field_is_exact_up_to_the_boundary(tmp_path, grid):
    snapshot = bowshock.read_snapshot(write_snapshot(tmp_path, GRIDS[grid]))
    x, y = rectangle(nodes=(101, 97))
    assert np.abs(bowshock.sample(snapshot, "density", x, y) - LINEAR["density"](x, y)).max() < 1e-9


def test_a_far_field_ring_is_covered_and_its_hole_is_not(tmp_path):
    radii = 1 + np.append(0, np.geomspace(1e-5, 200, 50))
    snapshot = bowshock.read_snapshot(write_snapshot(tmp_path, [ring(radii)]))
    x, y = ring(1 + np.geomspace(1e-6, 190, 40), 77)
    assert np.abs(bowshock.sample(snapshot, "v", x, y) - 3 * x).max() < 1e-8
    assert np.isnan(bowshock.sample(snapshot, "v", [0, 0.9, 300, np.nan], 0)).all()


def test_a_tube_one_cell_thick(tmp_path):
    snapshot = bowshock.read_snapshot(write_snapshot(tmp_path, [rectangle(nodes=(9, 2))]))
    assert bowshock.sample(snapshot, "pressure", [0, 0.3], [0, 0.9]) == pytest.approx([5, 5.3])


def test_a_field_is_continuous_across_a_join(tmp_path):
    fields = {"density": lambda x, y: np.exp(5 * x)}
    write_snapshot(tmp_path, [rectangle(0, 0.3), rectangle(0.3, 1)], fields)
    snapshot = bowshock.read_snapshot(tmp_path)
    left, right = bowshock.sample(snapshot, "density", [0.3 - 1e-7, 0.3 + 1e-7], 0.4)
    assert left == pytest.approx(right, rel=1e-5)


def test_a_shock_beside_the_boundary_does_not_overshoot(tmp_path):
    write_snapshot(tmp_path, [rectangle()], {"density": lambda x, y: np.where(x < 0.1, 1.0, 10)})
    assert bowshock.sample(bowshock.read_snapshot(tmp_path), "density", 0, 0.5) == pytest.approx(1)
