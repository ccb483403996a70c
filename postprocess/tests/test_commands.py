from pathlib import Path

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from synthetic import LINEAR, rectangle, ring, skewed, write_snapshot, write_wall

import bowshock
from bowshock.plots.overview import overview_sheet
from bowshock.tables import read_csv


@pytest.mark.parametrize(
    "command",
    [
        "{run}",
        "field {run} --window -1e-1 1 0 0.5 vorticity --contours 5 --snapshot 0",
        "field {run} u --average --cells --levels 0 --range -1 2 --stretch",
        "schlieren {run}",
        "streamlines {run} --density 0.3",
        "grid {run}",
        "surface {run} cf --against s",
        "history {run}",
        "line {run} u --from 0 0 --to 1 1 -o {run}/line.png",
    ],
)
def test_a_command_saves_a_picture_and_prints_its_path(run, plot, command):
    status, out, err = plot(*(word.format(run=run) for word in command.split()))
    assert (status, err) == (0, "")
    assert np.asarray(Image.open(out.strip())).std() > 5


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("{run}/absent", "absent: no such file or folder"),
        ("feild {run}", "no command 'feild'"),
        ("field {run} densty", "no field 'densty'; it has density"),
        ("field {run} --snapshot 2", "no snapshot 2"),
        ("field {run} --window 5 6 5 6", "misses the grid"),
        ("field {run} --range 2 1", "LOW must be below HIGH"),
        ("field {run} --cmap nope", "no colour map"),
        ("field {run}/history.csv", "not a readable Bowshock snapshot"),
        ("grid {run} -o {run}/a.doc", "extension"),
        ("grid {run} -o {run}/absent/a.png", "No such file"),
        ("surface {run} --wall roof", "no wall 'roof'"),
        ("surface {run} --reference {run}/word", "word:3: 'oops' is not a number"),
        ("surface {run} --reference {run}/short", "short:2: expected 2 columns, found 1"),
        ("history {run} lift", "no column 'lift'"),
        ("line {run} --from 5 5 --to 6 6", "meets no flow"),
        ("profile {run} --x 7", "off wall 'plate'"),
    ],
)
def test_bad_input_gives_one_line_and_status_2(run, plot, command, message):
    (run / "word").write_text("# x y\n1 2\n3 oops\n")
    (run / "short").write_text("1 2\n3\n")
    status, out, err = plot(*(word.format(run=run) for word in command.split()))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert message in err


def test_a_reference_is_scaled_and_shifted(run, plot, monkeypatch):
    sheets = []
    monkeypatch.setattr("bowshock.cli.options.save", lambda _, sheet, stem: sheets.append(sheet))
    (run / "_$1$").write_text("a b c\n1 2 3\n")
    choices = ["--columns", "c", 1, "--scale", 2, 3, "--shift", 1, -1]
    plot("surface", run, "--reference", run / "_$1$", *choices)
    (ax,) = sheets[0].figure.axes
    assert ax.lines[-1].get_xydata().tolist() == [[7, 2]]
    assert ax.get_legend().get_texts()[-1].get_text().endswith(r"_\$1\$")


def test_line_samples_go_to_csv(run, plot):
    _, out, _ = plot("line", run, "--from", 0, 0, "--to", 1, 1, "--snapshot", 0)
    table = read_csv(Path(out.strip()))
    assert table["density"] == pytest.approx(9 - table["x"])


def test_the_difference_of_runs_on_different_grids(run, plot, tmp_path):
    other = write_snapshot(tmp_path / "other", [skewed()], {"pressure": lambda x, y: 4.75 + x})
    assert plot("difference", run, other, "pressure")[1].startswith(
        "largest 0.25, area-weighted rms 0.25"
    )


def test_an_animation_keeps_one_colour_scale(run, plot):
    gif = Image.open(plot("animate", run)[1].strip())
    brightness = []
    for frame in range(gif.n_frames):
        gif.seek(frame)
        brightness.append(gif.convert("L").getpixel((gif.width // 2, gif.height // 2)))
    assert len(brightness) == 2 and brightness[0] < 100 and brightness[1] > 200


def test_no_seam_shows_between_blocks(run):
    figure = Figure(figsize=(2, 2), dpi=100)
    ax = figure.add_axes((0, 0, 1, 1))
    bowshock.draw_field(ax, bowshock.read_snapshot(run), "pressure", cmap="gray", colorbar=False)
    figure.savefig(run / "seam.png")
    row = np.asarray(Image.open(run / "seam.png").convert("L"), dtype=int)[90, 5:-5]
    assert np.abs(np.diff(row)).max() <= 4


def test_a_signed_field_is_centred(run):
    colours = bowshock.draw_field(Figure().add_subplot(), bowshock.read_snapshot(run), "u")
    assert colours.norm.vmin == -colours.norm.vmax


def test_the_overview_zooms_to_a_body(tmp_path):
    grid = ring(np.geomspace(0.5, 100, 30), 33)
    write_wall(write_snapshot(tmp_path, [grid], {"mach": np.hypot}, case="steady = {\n};\n"), grid)
    field, cp, cf = overview_sheet(tmp_path).figure.axes
    assert np.ptp(field.get_xlim()) < 10
    assert cp.yaxis_inverted() and "C_f" in cf.get_ylabel()


def test_the_overview_of_a_tube_is_three_curves(tmp_path):
    write_snapshot(tmp_path, [rectangle(nodes=(20, 2))], LINEAR | {"v": lambda x, y: 0 * x})
    labels = [ax.get_ylabel() for ax in overview_sheet(tmp_path).figure.axes]
    assert labels == ["density", "velocity $u$", "pressure"]


@pytest.mark.parametrize("good_until", [-1, 0.5])
def test_an_unfinished_run_with_nans_plots(tmp_path, plot, good_until):
    fields = {"density": lambda x, y: np.where(x < good_until, 1 + x, np.nan)}
    write_snapshot(tmp_path, [rectangle()], fields, case="steady = {\n};\n")
    (tmp_path / "history.csv").write_text("step,time,residual_density\n0,0,1\n1,0,inf\n2,0,-nan\n")
    assert plot(tmp_path)[::2] == (0, "")


def test_a_run_with_no_snapshot_yet_shows_its_history(run):
    for path in run.glob("*.hdf"):
        path.unlink()
    assert overview_sheet(run).figure.axes[-1].get_ylabel() == "residual / its peak"


def test_a_sweep_over_text_values(tmp_path, plot):
    (tmp_path / "sweep.csv").write_text(
        'grid.nodes,status,cl,cd,cm\n"[9,5]",converged,1,2,3\n"[17,9]",diverged,nan,nan,\n'
    )
    assert plot(tmp_path, "-o", tmp_path / "sweep.pdf")[0] == 0
    assert (tmp_path / "sweep.pdf").read_bytes().startswith(b"%PDF")
