/* Stage 3: one work-item per cell, then a reduction with one per column. */
#pragma once

#include "clock.h"
#include "fields.h"

KERNEL void time_step(LAUNCHED, GLOBAL const scalar *restrict cells,
                      GLOBAL const scalar *restrict geometry, GLOBAL const scalar *restrict sources,
                      GLOBAL scalar *restrict rates) {
  if (ITEM_I >= launch.extent.ni)
    return;
  Model model = model_of(launch);
  Metrics metrics = {geometry, launch.plane, launch.extent};
  int cell = cell_index(launch.extent, ITEM_I, ITEM_J);
  rates[cell] = signal_rate(model, load_cell(cells + cell, launch.plane), load_quad(metrics, cell),
                            load_source(model, sources, cell, launch.plane));
}

KERNEL void reduce_time_step(LAUNCHED, GLOBAL const scalar *rates, GLOBAL Clock *clocks) {
  if (ITEM_I >= launch.extent.ni)
    return;
  scalar largest = 0;
  for (int j = 0; j < launch.extent.nj; j++)
    largest = maximum(rates[cell_index(launch.extent, ITEM_I, j)], largest);
  atomic_max(&clocks[launch.clock].rate, rate_bits(launch, largest));
}
