"""Sedov's self-similar cylindrical blast wave, in gas of unit density."""

from typing import NamedTuple

import numpy as np

from bowshock.base import Array

from ..numerics import running_integral
from .gas_dynamics import GAMMA


class Blast(NamedTuple):
    """A profile from near the centre out to the shock."""

    radius: Array
    density: Array


def _slopes(radius: float, state: Array) -> Array:
    """Velocity, density and pressure are scaled by the shock's speed, and radius by its radius."""
    u, density, pressure = state
    drift, temperature = u - radius, pressure / density
    u_slope = (u * drift - temperature * (2 - GAMMA * u / radius)) / (
        drift**2 - GAMMA * temperature
    )
    spreading = u_slope + u / radius
    return np.array(
        [u_slope, -density * spreading / drift, pressure * (2 - GAMMA * spreading) / drift]
    )


def _integrate_inwards(radii: Array) -> Array:
    states = [np.array([2, (GAMMA + 1) ** 2 / (GAMMA - 1), 2]) / (GAMMA + 1)]
    for radius, step in zip(radii[:-1], np.diff(radii), strict=True):
        midway = states[-1] + step / 2 * _slopes(radius, states[-1])
        states.append(states[-1] + step * _slopes(radius + step / 2, midway))
    return np.array(states)


def sedov_blast(energy: float, time: float) -> Blast:
    radii = np.linspace(0.1, 1, 4001)
    u, density, pressure = _integrate_inwards(radii[::-1])[::-1].T
    energy_density = density * u**2 / 2 + pressure / (GAMMA - 1)
    core = energy_density[0] * radii[0] ** 2 / 2  # uniform there
    scaled_energy = np.pi / 2 * (core + running_integral(energy_density * radii, radii)[-1])
    return Blast(radii * (energy * time**2 / scaled_energy) ** 0.25, density)
