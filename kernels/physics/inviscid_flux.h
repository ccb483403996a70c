/* The table of Riemann solvers, and the shock sensor that they are handed. */
#pragma once

#include "physics/fluxes/hybrid.h"
#include "physics/fluxes/roe.h"
#include "physics/fluxes/rusanov.h"
#include "physics/model.h"

#define FLUXES(X) X(hybrid) X(hllc) X(roe) X(hll) X(rusanov)

#define X(name) FLUX_##name,
enum { FLUXES(X) };
#undef X

FUNCTION Conserved inviscid_flux(Model model, Riemann face) {
  switch (model.scheme.flux) {
  default:
#define X(name)                                                                                    \
  case FLUX_##name:                                                                                \
    return flux_##name(model.gas, face);
    FLUXES(X)
#undef X
  }
}

/* The carbuncle grows at faces that cross a shock at right angles, so the sensor looks at the
 * pressure jump along the face as well as through it. It rises smoothly from 0 at a pressure ratio
 * of 1.2 to 1 at a ratio of about 2. */
FUNCTION real shock_sensor(FaceCells cells) {
  const scalar onset = K(0.1), full = K(0.35);
  real back = cells.before[0].state.pressure + cells.after[0].state.pressure;
  real on = cells.before[2].state.pressure + cells.after[2].state.pressure;
  real before = cells.before[1].state.pressure, after = cells.after[1].state.pressure;
  real jump = fabs(on - back) + 2 * fabs(after - before), level = on + back;
  real sensor = 0;
  if (RARELY(ANY(jump > onset * level))) {
    real ramp = minimum(maximum((quotient(jump, level) - onset) * (1 / (full - onset)), 0), 1);
    sensor = square(ramp) * (3 - 2 * ramp);
  }
  return sensor;
}

/* All but the two edge states. The speed of sound is the hotter cell's, rather than an edge's: that
 * needs no division, and need not wait for the limiter. */
FUNCTION Riemann riemann_setting(Gas gas, Vector normal, FaceCells cells) {
  real theta = maximum(cells.before[1].theta, cells.after[1].theta);
  return (Riemann){
      .normal = normal, .sound = sound_through(gas, theta, normal), .shock = shock_sensor(cells)};
}
