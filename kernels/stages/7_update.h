/* Stage 7: one work-item per cell. */
#pragma once

#include "clock.h"
#include "fields.h"

FUNCTION Conserved flux_difference(GLOBAL const scalar *low_face, int step, size_t plane) {
  return conserved_minus(load_conserved(low_face + step, plane), load_conserved(low_face, plane));
}

KERNEL void update(LAUNCHED, GLOBAL const scalar *restrict state, GLOBAL const scalar *start,
                   GLOBAL scalar *restrict next, GLOBAL const scalar *restrict geometry,
                   GLOBAL const scalar *restrict sources, GLOBAL const scalar *restrict rates,
                   GLOBAL const scalar *restrict row_fluxes,
                   GLOBAL const scalar *restrict column_fluxes,
                   GLOBAL const scalar *restrict viscous, GLOBAL scalar *restrict tendencies,
                   GLOBAL Clock *clocks) {
  if (ITEM_I >= launch.extent.ni || !stage_runs(launch, clocks))
    return;
  Model model = model_of(launch);
  size_t plane = (size_t)launch.plane;
  int cell = cell_index(launch.extent, ITEM_I, ITEM_J), pitch = launch.extent.pitch;
  Conserved outflow = conserved_plus(flux_difference(row_fluxes + cell, 1, plane), 1,
                                     flux_difference(column_fluxes + cell, pitch, plane));
  if (is_viscous(model))
    outflow = conserved_minus(
        outflow, conserved_plus(flux_difference(viscous + cell, 1, plane), 1,
                                flux_difference(viscous + VARIABLES * plane + cell, pitch, plane)));
  Conserved value = load_conserved(state + cell, plane);
  Conserved change =
      tendency(model, outflow, load_quad((Metrics){geometry, plane, launch.extent}, cell), value,
               load_source(model, sources, cell, plane));
  store_conserved(tendencies + cell, plane, change);
  if (launch.kind == STAGE_STORE) {
    store_conserved(next + cell, plane, change);
    return;
  }

  scalar step = model.scheme.is_steady
                    ? quotient(launch.numbers.cfl, rates[cell])
                    : (scalar)step_ticks(launch, clocks[launch.clock]) * launch.numbers.tick;
  value = after_stage(launch, launch.kind, value, step, change, start + cell);
  store_conserved(next + cell, plane, value);
  if (!is_physical(value))
    atomic_min(&clocks[launch.clock + 1].bad_cell, cell);
  if (launch.extent.first_face == 0 && cell == launch.extent.origin)
    wind_clock(launch, launch.kind, clocks[launch.clock], &clocks[launch.clock + 1]);
}
