/* Stage 1: one work-item per ghost cell, corners included. */
#pragma once

#include "ghosts.h"

KERNEL void boundaries(LAUNCHED, GLOBAL scalar *state, GLOBAL const Ghost *ghosts,
                       GLOBAL const scalar *conditions) {
  if (ITEM_I * LANES < launch.count)
    fill_ghosts(launch, state, ghosts, conditions, launch.first + ITEM_I * LANES);
}
