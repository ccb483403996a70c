import pytest
from synthetic import write_summary

from bowshock import InputError, richardson


@pytest.mark.parametrize("spacings", [(1, 2, 4), (3, 1, 1.3), (1, 2.5, 3)])
@pytest.mark.parametrize("order", [0.8, 2, 5])
def test_a_known_order_is_found(spacings, order):
    estimate = richardson(spacings, [3 + 0.01 * h**order for h in spacings])
    assert estimate[1:] == pytest.approx((order, 3, 1.25 * 0.01 / 3.01), rel=1e-5)


@pytest.mark.parametrize(
    ("values", "behaviour"),
    [((1, 1.1, 0.9), "oscillatory"), ((1, 1.2, 1.3), "divergent"), ((1, 1, 1), "unchanged")],
)
def test_irregular_convergence_is_named(values, behaviour):
    assert richardson((1, 2, 4), values).behaviour == behaviour


def test_equal_grids_are_refused():
    with pytest.raises(InputError, match="three different grids"):
        richardson((1, 1, 2), (1, 2, 3))


def test_the_command_tabulates_the_summaries(tmp_path, plot):
    folders = [
        write_summary(
            tmp_path / str(n), cells=n * n, surfaces={"w": {"cd": 1 + n**-2, "separation": [x]}}
        )
        for n, x in ((20, 0.7), (10, 0.8), (30, 0.72))
    ]
    status, out, _ = plot("study", *folders)
    drag, separation = (line.split() for line in out.splitlines()[2:])
    assert status == 0
    assert drag[4:] == ["2.00", "1", "0.14%", "monotone"]
    assert separation[-1] == "oscillatory"
