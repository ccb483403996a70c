"""The coarse version of every validation check, and the command that reports them."""

import subprocess
import sys
from pathlib import Path

import pytest

from validation.report import as_text
from validation.runner import Bench
from validation.suite import CHECKS, run_check
from validation.trial import Trial


@pytest.fixture(scope="module")
def trial(tmp_path_factory: pytest.TempPathFactory) -> Trial:
    return Trial(Bench(tmp_path_factory.mktemp("validation")), coarse=True)


@pytest.mark.parametrize("name", CHECKS)
def test_check(name: str, trial: Trial) -> None:
    outcome = run_check(name, trial)
    assert outcome.measures
    assert outcome.passed, as_text(outcome)


def validate_sod(folder: Path, *options: str) -> int:
    words = [sys.executable, "-m", "validation", "--only", "sod", "--output", str(folder), *options]
    return subprocess.run(words, check=False).returncode


def test_report_has_a_page_and_a_picture(tmp_path: Path) -> None:
    assert validate_sod(tmp_path) == 0
    assert "validation/sod.png" in (tmp_path / "validation.md").read_text("utf-8")
    assert (tmp_path / "validation" / "sod.png").is_file()


def test_wrong_answer_fails(tmp_path: Path) -> None:
    assert validate_sod(tmp_path, "--solver-option=--set", "--solver-option=gas.gamma=1.3") == 1
    assert "FAIL" in (tmp_path / "validation.md").read_text("utf-8")
