"""Seeded random variations of the steady cases, which must converge with default settings."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass

Settings = dict[str, object]


@dataclass(frozen=True)
class Variation:
    case: str
    settings: Settings


def between(draw: random.Random, low: float, high: float) -> float:
    return float(f"{draw.uniform(low, high):.3g}")


def spread(draw: random.Random, low: float, high: float) -> float:
    """Evenly in the logarithm."""
    return float(f"{math.exp(draw.uniform(math.log(low), math.log(high))):.3g}")


def nodes(draw: random.Random, along: int, across: int) -> list[int]:
    return [round(count * draw.uniform(0.5, 1.2)) for count in (along, across)]


def shock_boundary_layer(draw: random.Random) -> Settings:
    mach = between(draw, 1.8, 2.6)
    angle = math.degrees(math.asin(1 / mach)) + between(draw, 1, 2.8)
    return {
        "freestream.mach": mach,
        "freestream.reynolds": spread(draw, 5e4, 4e5),
        "boundaries.3.angle": round(angle, 3),
        "grid.y": [0, round(1.2 * math.tan(math.radians(angle)), 3)],
        "grid.nodes": nodes(draw, 221, 81),
    }


def flat_plate(draw: random.Random) -> Settings:
    return {
        "freestream.mach": between(draw, 0.1, 0.7),
        "freestream.reynolds": spread(draw, 1e5, 2e6),
        "grid.nodes": nodes(draw, 221, 81),
    }


def naca0012_laminar(draw: random.Random) -> Settings:
    return {
        "freestream.mach": between(draw, 0.15, 0.8),
        "freestream.reynolds": spread(draw, 500, 5000),
        "freestream.angle": between(draw, 0, 3),
        "grid.nodes": nodes(draw, 257, 81),
    }


def naca0012_transonic(draw: random.Random) -> Settings:
    return {
        "freestream.mach": between(draw, 0.5, 0.88),
        "freestream.angle": between(draw, 0, 3),
        "grid.nodes": nodes(draw, 321, 81),
    }


def cylinder_re40(draw: random.Random) -> Settings:
    return {
        "freestream.mach": between(draw, 0.05, 0.4),
        "freestream.reynolds": between(draw, 5, 45),
        "freestream.angle": between(draw, -30, 30),
        "grid.nodes": nodes(draw, 161, 129),
    }


def cavity(draw: random.Random) -> Settings:
    return {
        "gas.mu": spread(draw, 5e-4, 1e-2),
        "boundaries.lid.u": between(draw, 0.7, 1.5),
        "grid.nodes": nodes(draw, 129, 129),
    }


def cylinder_mach8_viscous(draw: random.Random) -> Settings:
    return {
        "freestream.mach": between(draw, 4, 12),
        "freestream.reynolds": spread(draw, 1e4, 3e5),
        "freestream.angle": between(draw, -3, 3),
        "grid.nodes": nodes(draw, 121, 97),
    }


FAMILIES: list[Callable[[random.Random], Settings]] = [
    shock_boundary_layer,
    flat_plate,
    naca0012_laminar,
    naca0012_transonic,
    cylinder_re40,
    cavity,
    cylinder_mach8_viscous,
]


def variations(count: int, seed: int) -> list[Variation]:
    draw = random.Random(seed)
    families = [FAMILIES[k % len(FAMILIES)] for k in range(count)]
    return [Variation(family.__name__, family(draw)) for family in families]
