import pytest
from synthetic import LINEAR, rectangle, write_snapshot, write_summary, write_wall

from bowshock.cli.main import main

HISTORY = "step,time,residual_density,residual_energy,cl,cd\n0,0,2,0,0,1\n1,0.1,1,0,0.5,1\n"


@pytest.fixture
def run(tmp_path):
    """Two blocks, two snapshots, an average, a wall, a probe, and a title that is not TeX."""
    folder, grids = tmp_path / "run", [rectangle(0, 0.5), rectangle(0.5, 1)]
    case = 'title = "a_b costs $^$ 5";\n'
    write_snapshot(folder, grids, case=case)
    later = LINEAR | {"density": lambda x, y: 20 + x}
    write_snapshot(folder, grids, later, "flow_000001.hdf", case=case, time=1.0)
    write_snapshot(folder, grids, name="average.hdf", average_start=0.1)
    write_wall(folder, rectangle())
    write_summary(folder, title="a_b costs $^$ 5", surfaces={"plate": {"separation": [0.5]}})
    (folder / "history.csv").write_text(HISTORY)
    (folder / "probes.csv").write_text("step,time,_p.pressure\n0,0,1\n1,0.1,2\n")
    return folder


@pytest.fixture
def plot(capsys):
    """Runs the command, and gives its exit status, stdout and stderr."""
    return lambda *words: (main([str(word) for word in words]), *capsys.readouterr())
