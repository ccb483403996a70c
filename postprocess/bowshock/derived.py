"""Fields that can be worked out when a snapshot does not store them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from .base import Array
from .geometry import gradient

if TYPE_CHECKING:
    from .snapshot import Block


class Recipe(NamedTuple):
    needs: set[str]
    compute: Callable[[Block], Array]


def _gradient(block: Block, name: str) -> tuple[Array, Array]:
    return gradient(block.centre_x, block.centre_y, block[name])


RECIPES = {
    "speed": Recipe({"u", "v"}, lambda block: np.hypot(block["u"], block["v"])),
    "vorticity": Recipe(
        {"u", "v"}, lambda block: _gradient(block, "v")[0] - _gradient(block, "u")[1]
    ),
    "schlieren": Recipe({"density"}, lambda block: np.hypot(*_gradient(block, "density"))),
    "temperature": Recipe(
        {"density", "pressure"},
        lambda block: block["pressure"] / (block["density"] * block.gas.gas_constant),
    ),
    "mach": Recipe(
        {"density", "u", "v", "pressure"},
        lambda block: (
            block["speed"] / np.sqrt(block.gas.gamma * block["pressure"] / block["density"])
        ),
    ),
}
