/* Stage 2: one work-item per cell, ghosts included. */
#pragma once

#include "fields.h"

KERNEL void primitives(LAUNCHED, GLOBAL const scalar *restrict state,
                       GLOBAL scalar *restrict cells) {
  Model model = model_of(launch);
  int depth = ghost_depth(model.scheme), i = ITEM_I - depth;
  if (i >= launch.extent.ni + depth)
    return;
  int cell = cell_index(launch.extent, i, ITEM_J - depth);
  store_cell(cells + cell, launch.plane,
             to_cell(model, load_conserved(state + cell, launch.plane)));
}
