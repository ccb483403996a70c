/* The mass and energy in a closed domain, which pseudo-time steps would not keep. */
#pragma once

#include "fields.h"

/* One work-item per row of an extent; rows are numbered from launch.first. */
KERNEL void row_totals(LAUNCHED, GLOBAL const scalar *restrict state,
                       GLOBAL const scalar *restrict geometry, GLOBAL scalar *restrict totals) {
  if (ITEM_I >= launch.extent.nj)
    return;
  Conserved sum = {0, 0, 0, 0};
  for (int i = 0; i < launch.extent.ni; i++) {
    int cell = cell_index(launch.extent, i, ITEM_I);
    sum = conserved_plus(
        sum, quad_area(load_quad((Metrics){geometry, launch.plane, launch.extent}, cell)),
        load_conserved(state + cell, launch.plane));
  }
  store_conserved(totals + (launch.first + ITEM_I) * VARIABLES, 1, sum);
}

/* Scales whole fields, from launch.first on, with ITEM_J counting them. */
KERNEL void scale_fields(LAUNCHED, GLOBAL scalar *state) {
  if (ITEM_I < launch.plane)
    state[(size_t)launch.plane * (launch.first + ITEM_J) + ITEM_I] *= launch.numbers.factor;
}
