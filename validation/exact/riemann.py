"""The exact solution of a Riemann problem that leaves no vacuum."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import NamedTuple

import numpy as np

from bowshock.base import Array

from ..numerics import root


class State(NamedTuple):
    density: float
    velocity: float
    pressure: float

    def mirrored(self) -> "State":
        return self._replace(velocity=-self.velocity)


@dataclass(frozen=True)
class Riemann:
    left: State
    right: State
    gamma: float = 1.4

    @cached_property
    def star_pressure(self) -> float:
        def gap(pressure: float) -> float:
            changes = self._slowing(self.left, pressure) + self._slowing(self.right, pressure)
            return changes + self.right.velocity - self.left.velocity

        return root(gap, 0, 1e3 * max(self.left.pressure, self.right.pressure))

    @property
    def contact_speed(self) -> float:
        return self.left.velocity - self._slowing(self.left, self.star_pressure)

    @property
    def right_shock_speed(self) -> float:
        flux = self._mass_flux(self.right, self.star_pressure)
        return self.right.velocity + flux / self.right.density

    def density(self, speed: Array) -> Array:
        """At x / t = speed."""
        left = self._density_of_left_wave(self.left, speed)
        right = self._density_of_left_wave(self.right.mirrored(), -speed)
        return np.where(speed < self.contact_speed, left, right)

    def net_inflow(self) -> Array:
        """The rate at which the undisturbed ends add mass, momentum and energy."""
        return np.asarray(self._flux(self.left) - self._flux(self.right))

    def _flux(self, state: State) -> Array:
        density, u, pressure = state
        enthalpy = self.gamma / (self.gamma - 1) * pressure + density * u**2 / 2
        return np.array([density * u, density * u**2 + pressure, enthalpy * u])

    def _sound(self, state: State) -> float:
        return sqrt(self.gamma * state.pressure / state.density)

    def _mass_flux(self, ahead: State, pressure: float) -> float:
        """Through a shock that raises the pressure to this."""
        weighted = (self.gamma + 1) * pressure + (self.gamma - 1) * ahead.pressure
        return sqrt(ahead.density * weighted / 2)

    def _sound_ratio(self, ahead: State, pressure: float) -> float:
        """Across a fan that lowers the pressure to this."""
        return float((pressure / ahead.pressure) ** ((self.gamma - 1) / (2 * self.gamma)))

    def _slowing(self, ahead: State, pressure: float) -> float:
        if pressure > ahead.pressure:
            return (pressure - ahead.pressure) / self._mass_flux(ahead, pressure)
        return 2 * self._sound(ahead) / (self.gamma - 1) * (self._sound_ratio(ahead, pressure) - 1)

    def _density_of_left_wave(self, ahead: State, speed: Array) -> Array:
        gamma, pressure = self.gamma, self.star_pressure
        if pressure > ahead.pressure:
            flux = self._mass_flux(ahead, pressure)
            behind = flux / (flux / ahead.density - self._slowing(ahead, pressure))
            return np.where(speed < ahead.velocity - flux / ahead.density, ahead.density, behind)
        in_fan = (2 + (gamma - 1) * (ahead.velocity - speed) / self._sound(ahead)) / (gamma + 1)
        sound_ratio = np.clip(in_fan, self._sound_ratio(ahead, pressure), 1)
        return np.asarray(ahead.density * sound_ratio ** (2 / (gamma - 1)))
