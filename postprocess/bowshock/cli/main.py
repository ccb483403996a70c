"""Runs a command, and turns bad input into one line and exit status 2."""

import sys

import matplotlib
import numpy as np

from ..base import InputError
from ..plots.style import STYLE
from .parser import parse


def main(words: list[str] | None = None) -> int:
    try:
        args = parse(sys.argv[1:] if words is None else words)
        # A diverged run holds NaNs and infinities, which the pictures leave blank.
        with matplotlib.rc_context(STYLE), np.errstate(all="ignore"):
            args.action(args)
    except InputError as error:
        print(f"bowshock-plot: {error}", file=sys.stderr)
        return 2
    except OSError as error:
        print(f"bowshock-plot: {error.filename or 'output'}: {error.strerror}", file=sys.stderr)
        return 2
    return 0
