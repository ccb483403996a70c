import numpy as np
import pytest
from synthetic import rectangle, skewed, write_snapshot

import bowshock
from bowshock.tables import read_reference


def test_snapshots_are_chosen_by_index(run):
    assert [bowshock.read_snapshot(run, k).time for k in (0, 1, -1)] == [0.5, 1, 1]


def test_blocks_keep_their_order_beyond_nine(tmp_path):
    write_snapshot(tmp_path, [rectangle(k, k + 1) for k in range(11)])
    assert [block.x.min() for block in bowshock.read_snapshot(tmp_path).blocks] == list(range(11))


@pytest.mark.parametrize("handedness", [1, -1])
def test_areas_and_derived_fields(tmp_path, handedness):
    write_snapshot(tmp_path, [[nodes[::handedness] for nodes in skewed()]])
    (block,) = bowshock.read_snapshot(tmp_path).blocks
    assert block["density"].shape == (8, 12)
    assert block.areas.sum() == pytest.approx(1)
    assert block["vorticity"] == pytest.approx(5)
    assert block["schlieren"] == pytest.approx(np.sqrt(13))
    assert block["mach"] == pytest.approx(block["speed"] / np.sqrt(2.8 * block["temperature"]))


def test_a_newer_format_is_refused(tmp_path):
    write_snapshot(tmp_path, [rectangle()], format_version=2)
    with pytest.raises(bowshock.InputError, match="format_version 2 is newer"):
        bowshock.read_snapshot(tmp_path)


def test_a_half_written_row_is_left_out(run):
    with (run / "history.csv").open("a") as file:
        file.write("2,0.2,0.")
    assert list(bowshock.read_run(run).history["step"]) == [0, 1]


@pytest.mark.parametrize(
    "text",
    [
        "# note\n# x cf\n1 2\n\n3\t4 # last\n",
        '\ufeff"x", "cf"\r\n1, 2,\r\n3, 4,\r\n',
        "A title\nx cf\n1.0D0 2\n.3d+1 4",
    ],
)
def test_reference_dialects(tmp_path, text):
    (tmp_path / "data").write_text(text)
    table = read_reference(tmp_path / "data")
    assert list(table["1"]) == [1, 3]
    assert list(table["cf"]) == [2, 4]
