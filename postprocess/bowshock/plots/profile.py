"""Boundary-layer profiles."""

from collections.abc import Sequence

from ..boundary_layer import Profile
from .layout import Sheet
from .style import finish_curves

HEADROOM = 1.3  # in heights of the thickest layer


def profile_sheet(profiles: Sequence[Profile]) -> Sheet:
    sheet = Sheet()
    velocity_ax, density_ax = sheet.add_panels(2, 3.6)
    top = HEADROOM * max(profile.edge for profile in profiles)
    for profile in profiles:
        shown = profile.table["distance"] <= top
        distance, velocity, density = (
            profile.table[name][shown] for name in ("distance", "velocity", "density")
        )
        label = (
            rf"$x$ = {profile.x:.4g}: $\delta^*$ = {profile.displacement_thickness:.3g},"
            rf" $\theta$ = {profile.momentum_thickness:.3g}"
        )
        velocity_ax.plot(velocity / profile.edge_velocity, distance, ".-", ms=4, label=label)
        density_ax.plot(density / profile.edge_density, distance, ".-", ms=4)
    for ax, label in ((velocity_ax, "$u/u_e$ along the wall"), (density_ax, r"$\rho/\rho_e$")):
        finish_curves(ax, label, "distance from the wall")
        ax.set_ylim(0, top)
    velocity_ax.legend(loc="upper left")
    return sheet
