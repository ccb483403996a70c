/* Stage 6: one work-item per cell, for its two low faces. One more row and column close
 * the extent. */
#pragma once

#include "stages/4_5_line_fluxes.h"

KERNEL void viscous_fluxes(LAUNCHED, GLOBAL const scalar *restrict cells,
                           GLOBAL const scalar *restrict geometry,
                           GLOBAL const scalar *restrict surfaces, GLOBAL scalar *restrict records,
                           GLOBAL scalar *restrict fluxes) {
  Extent extent = launch.extent;
  int i = ITEM_I, j = ITEM_J, cell = cell_index(extent, i, j);
  Metrics metrics = {geometry, launch.plane, extent};
  Perimeter perimeter = perimeter_of(launch, launch.kind, surfaces, records);
  UNROLLED
  for (int direction = ALONG_I; direction <= ALONG_J; direction++)
    if (direction == ALONG_I ? i <= extent.ni && j < extent.nj : i < extent.ni)
      store_conserved(fluxes + (size_t)launch.plane * direction * VARIABLES + cell, launch.plane,
                      face_viscous_flux(model_of(launch), perimeter,
                                        (FaceSite){extent, direction, i, j, i, i},
                                        load_face(metrics, cell, direction),
                                        load_face_cells(launch, cells, cell, direction)));
}
