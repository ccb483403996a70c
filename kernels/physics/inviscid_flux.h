/* The table of Riemann solvers. */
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

/* All but the two edge states. The speed of sound is the hotter cell's, rather than an edge's: that
 * needs no division, and need not wait for the limiter. */
FUNCTION Riemann riemann_setting(Gas gas, Vector normal, FaceCells cells) {
  real theta = maximum(cells.before[1].theta, cells.after[1].theta);
  return (Riemann){
      .normal = normal, .sound = sound_through(gas, theta, normal), .shock = shock_sensor(cells)};
}
