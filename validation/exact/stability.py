"""Inviscid linear stability of a parallel flow that has unit period in y."""

import numpy as np

from bowshock.base import Array

from .gas_dynamics import GAMMA


def growth_rate(density: Array, u: Array, pressure: float, wavenumber: float) -> float:
    """Of the fastest mode, by Fourier collocation on an odd number of evenly spaced samples."""
    count = u.size
    modes = 2j * np.pi * np.fft.fftfreq(count, 1 / count)
    d_dy = np.fft.ifft(modes[:, None] * np.fft.fft(np.eye(count), axis=0), axis=0).real
    d_dx = 1j * wavenumber * np.eye(count)
    carried, volume, stiffness = u[:, None] * d_dx, 1 / density[:, None], GAMMA * pressure
    operator = np.block(  # on the disturbances of u, v and pressure
        [
            [carried, np.diag(d_dy @ u), volume * d_dx],
            [np.zeros_like(d_dx), carried, volume * d_dy],
            [stiffness * d_dx, stiffness * d_dy, carried],
        ]
    )
    return float(np.linalg.eigvals(-operator).real.max())
