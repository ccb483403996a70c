/* HLLC (Toro, Spruce and Speares, 1994): HLL with the contact wave restored. */
#pragma once

#include "physics/fluxes/riemann.h"

/* The star flux is written as the upwind state carried at a corrected speed, plus the star
 * pressure. Clamping the outer wave's speed at zero makes the same lines serve a supersonic face.
 * `relief`, a pressure times the normal's length squared, is added to the star pressure. */
FUNCTION Conserved contact_flux(Gas gas, Riemann face, Speeds speeds, real relief) {
  real length_squared = inner(face.normal, face.normal);
  real left_sweep = face.left.density * (speeds.slowest - speeds.left);
  real right_sweep = face.right.density * (speeds.fastest - speeds.right);
  /* The contact's speed is push / inertia. Both of its uses divide at once, rather than in turn. */
  real inertia = right_sweep - left_sweep;
  real push = (face.left.pressure - face.right.pressure) * length_squared +
              right_sweep * speeds.right - left_sweep * speeds.left;

  mask from_left = push > 0;
  Primitive upwind = primitive_where(from_left, face.left, face.right);
  real speed = from_left ? speeds.left : speeds.right;
  real wave = from_left ? minimum(speeds.slowest, 0) : maximum(speeds.fastest, 0);
  real sweep = from_left ? left_sweep : right_sweep;

  real gap = wave * inertia - push, inverse = reciprocal(gap * length_squared);
  real squeeze = wave * (push - speed * inertia) * inverse;
  real carried = speed + squeeze * length_squared;
  real extra_pressure = squeeze * sweep + relief * gap * inverse;
  real mass = upwind.density * carried, pressure = upwind.pressure + extra_pressure;
  return (Conserved){mass, mass * upwind.u + pressure * face.normal.x,
                     mass * upwind.v + pressure * face.normal.y,
                     (total_energy(gas, upwind) + upwind.pressure) * carried +
                         extra_pressure * quotient(push, inertia)};
}

FUNCTION Conserved flux_hllc(Gas gas, Riemann face) {
  return contact_flux(gas, face, wave_speeds(face), 0);
}
