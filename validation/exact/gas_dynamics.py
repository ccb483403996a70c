"""Shock and isentropic relations for air."""

from math import asin, atan, cos, radians, sin, sqrt, tan
from typing import NamedTuple

from ..numerics import root

GAMMA = 1.4
GAS_CONSTANT = 287.058
PRANDTL = 0.72
SUTHERLAND_TEMPERATURE = 110.4


class Shock(NamedTuple):
    """Pressure and density as ratios across it, the Mach number behind, and its angle."""

    pressure: float
    density: float
    mach: float
    angle: float


def total_temperature_ratio(mach: float) -> float:
    return 1 + (GAMMA - 1) / 2 * mach**2


def total_pressure_ratio(mach: float) -> float:
    return float(total_temperature_ratio(mach) ** (GAMMA / (GAMMA - 1)))


def normal_shock(mach: float) -> Shock:
    pressure = 1 + 2 * GAMMA / (GAMMA + 1) * (mach**2 - 1)
    density = (GAMMA + 1) / 2 * mach**2 / total_temperature_ratio(mach)
    return Shock(pressure, density, mach / sqrt(pressure * density), radians(90))


def oblique_shock(mach: float, deflection: float) -> Shock:
    """The weak shock that turns the stream by this many radians."""

    def turn(angle: float) -> float:
        rise = 2 * ((mach * sin(angle)) ** 2 - 1) / tan(angle)
        return atan(rise / (mach**2 * (GAMMA + cos(2 * angle)) + 2))

    angle = root(lambda angle: turn(angle) - deflection, asin(1 / mach), radians(64))
    jump = normal_shock(mach * sin(angle))
    return Shock(jump.pressure, jump.density, jump.mach / sin(angle - deflection), angle)


def pitot_ratio(mach: float) -> float:
    """Rayleigh's stagnation pressure behind a normal shock, over the static pressure ahead."""
    shock = normal_shock(mach)
    return shock.pressure * total_pressure_ratio(shock.mach)


def area_ratio(mach: float) -> float:
    """A stream tube's area over its sonic area."""
    heating = total_temperature_ratio(mach) / total_temperature_ratio(1)
    return float(heating ** ((GAMMA + 1) / (2 * GAMMA - 2)) / mach)


def mach_at_area(ratio: float, supersonic: bool) -> float:
    return root(lambda mach: area_ratio(mach) - ratio, *((1, 20) if supersonic else (1e-3, 1)))


def pressure_behind_nozzle_shock(area: float, shock_area: float) -> float:
    """Over the reservoir's pressure; the areas are over the throat's."""
    mach = mach_at_area(shock_area, supersonic=True)
    recovery = pitot_ratio(mach) / total_pressure_ratio(mach)
    return recovery / total_pressure_ratio(mach_at_area(area * recovery, supersonic=False))


def nozzle_shock_area(exit_area: float, back_pressure: float) -> float:
    return root(
        lambda area: pressure_behind_nozzle_shock(exit_area, area) - back_pressure, 1, exit_area
    )


def choked_mass_flux(total_pressure: float, total_temperature: float) -> float:
    pressure = total_pressure / total_pressure_ratio(1)
    temperature = total_temperature / total_temperature_ratio(1)
    return pressure * sqrt(GAMMA / (GAS_CONSTANT * temperature))
