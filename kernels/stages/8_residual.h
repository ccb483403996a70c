/* Stage 8: one work-item per cell, then a reduction with one per column. */
#pragma once

#include "fields.h"

KERNEL void residual(LAUNCHED, GLOBAL const scalar *restrict tendencies,
                     GLOBAL const scalar *restrict geometry, GLOBAL scalar *restrict squares) {
  if (ITEM_I >= launch.extent.ni)
    return;
  int cell = cell_index(launch.extent, ITEM_I, ITEM_J);
  Quad quad = load_quad((Metrics){geometry, launch.plane, launch.extent}, cell);
  store_conserved(squares + cell, launch.plane,
                  squared_residual(load_conserved(tendencies + cell, launch.plane), quad));
}

/* Each column fills one slot of the parts from launch.first on; slots past the last get zero. */
KERNEL void reduce_residual(LAUNCHED, GLOBAL const scalar *restrict squares,
                            GLOBAL scalar *restrict parts) {
  if (ITEM_I >= launch.count)
    return;
  Conserved sum = {0, 0, 0, 0};
  for (int j = 0; j < launch.extent.nj && ITEM_I < launch.extent.ni; j++)
    sum = conserved_plus(
        sum, 1, load_conserved(squares + cell_index(launch.extent, ITEM_I, j), launch.plane));
  size_t first_part = (size_t)launch.row * launch.part_count + launch.first;
  store_conserved(parts + first_part * RESIDUAL_RECORD + ITEM_I * VARIABLES, 1, sum);
}
