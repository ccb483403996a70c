"""Runs the solver, for the validation cases and the tests."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from bowshock import Run, read_run

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = Path(os.environ.get("BOWSHOCK", ROOT / "build" / "bowshock")).resolve()
CASES = ROOT / "cases"


def reference_file(name: str) -> Path | None:
    """A published data file, if BOWSHOCK_REFERENCE names the folder that holds them."""
    folder = os.environ.get("BOWSHOCK_REFERENCE")
    return Path(folder) / name if folder else None


def set_options(settings: dict[str, object]) -> list[str]:
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


@dataclass
class Bench:
    """Runs cases into numbered folders of its own."""

    folder: Path
    options: tuple[str, ...] = ()
    count: int = 0

    def attempt(
        self, case: str | Path, *options: object
    ) -> tuple[subprocess.CompletedProcess[str], Path]:
        """`case` is the name of a shipped case, a path, or the text of a case."""
        self.count += 1
        output = self.folder / f"run_{self.count}"
        if isinstance(case, str) and "=" in case:
            path = output.with_suffix(".cfg")
            path.write_text(case)
        else:
            path = CASES / f"{case}.cfg" if isinstance(case, str) else case
        words = [PROGRAM, "run", path, "--output", output, *self.options, *options]
        return subprocess.run([str(word) for word in words], capture_output=True, text=True), output

    def run(self, case: str | Path, *options: object) -> Run:
        process, output = self.attempt(case, *options)
        if process.returncode:
            raise RuntimeError(f"{' '.join(process.args)}\n{process.stderr}")
        return read_run(output)
