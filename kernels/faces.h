/* The two fluxes through a face of the grid, with what is special on an extent's perimeter: walls
 * are sealed, and the fluxes are recorded, for the forces. */
#pragma once

#include "fields.h"
#include "physics/boundary_state.h"
#include "physics/inviscid_flux.h"
#include "physics/viscous_flux.h"

typedef struct {
  GLOBAL const scalar *surfaces; /* each face's Surface, negated on a low side */
  GLOBAL scalar *records;        /* of this step */
  bool recording;
} Perimeter;

/* The faces on the low side of LANES cells from (i, j). Lanes outside first_i to last_i
 * are idle. */
typedef struct {
  Extent extent;
  int direction, i, j, first_i, last_i;
} FaceSite;

FUNCTION Perimeter perimeter_of(Launch launch, int kind, GLOBAL const scalar *surfaces,
                                GLOBAL scalar *records) {
  return (Perimeter){surfaces + OVERRUN,
                     records + (size_t)launch.row * launch.face_count * FACE_RECORD,
                     stage_records(kind)};
}

FUNCTION bool touches_perimeter(FaceSite site) {
  if (site.direction == ALONG_I)
    return site.i <= 0 || site.i + LANES > site.extent.ni;
  return site.j == 0 || site.j == site.extent.nj;
}

/* The number among the perimeter faces of the one in column i, on the site's row. */
FUNCTION int perimeter_face(FaceSite site, int i) {
  Extent extent = site.extent;
  if (site.direction == ALONG_I)
    return extent.first_face + (i > 0 ? extent.nj : 0) + site.j;
  return extent.first_face + 2 * extent.nj + (site.j > 0 ? extent.ni : 0) + i;
}

FUNCTION real lane_surfaces(Perimeter perimeter, FaceSite site) {
  if (site.direction == ALONG_J)
    return load(perimeter.surfaces + perimeter_face(site, site.i));
  int ni = site.extent.ni;
  scalar low = perimeter.surfaces[perimeter_face(site, 0)],
         high = perimeter.surfaces[perimeter_face(site, ni)];
  return lane_numbers() == (scalar)-site.i         ? low
         : lane_numbers() == (scalar)(ni - site.i) ? high
                                                   : K(SURFACE_OPEN);
}

FUNCTION void record_flux(Perimeter perimeter, FaceSite site, int offset, Conserved flux) {
  Lanes parts[VARIABLES] = {{flux.mass}, {flux.x_momentum}, {flux.y_momentum}, {flux.energy}};
  /* A row has perimeter faces at its two ends, or all along. */
  bool at_ends = site.direction == ALONG_I;
  for (int k = 0; k < (at_ends ? 2 : LANES); k++) {
    int i = at_ends ? k * site.extent.ni : site.i + k;
    if (i < site.i || i >= site.i + LANES || i < site.first_i || i > site.last_i)
      continue;
    UNROLLED
    for (int n = 0; n < VARIABLES; n++)
      perimeter.records[perimeter_face(site, i) * FACE_RECORD + offset + n] =
          parts[n].lane[LANES > 1 ? i - site.i : 0];
  }
}

/* Reconstruction from ghosts is not an exact mirror image, so a wall would leak. It meets the
 * mirror image of the reconstructed state instead. */
FUNCTION Conserved face_inviscid_flux(Model model, Perimeter perimeter, FaceSite site, Riemann face,
                                      Primitive left, Primitive right) {
  face.left = left, face.right = right;
  if (RARELY(touches_perimeter(site) && ANY(lane_surfaces(perimeter, site) != 0))) {
    real surface = lane_surfaces(perimeter, site);
    Primitive image = mirrored(primitive_where(surface < 0, face.right, face.left), face.normal);
    face.left = primitive_where(surface < 0, image, face.left);
    face.right = primitive_where(surface > 0, image, face.right);
    face.sound = surface != 0 ? sound_through(model.gas, theta_of(image), face.normal) : face.sound;
  }
  Conserved flux = inviscid_flux(model, face);
  if (RARELY(perimeter.recording && touches_perimeter(site)))
    record_flux(perimeter, site, 0, flux);
  return flux;
}

FUNCTION Conserved face_viscous_flux(Model model, Perimeter perimeter, FaceSite site, Face face,
                                     FaceCells cells) {
  Conserved flux = viscous_flux(model.gas, face, cells);
  if (RARELY(touches_perimeter(site))) {
    mask slips = fabs(lane_surfaces(perimeter, site)) == K(SURFACE_SLIP);
    if (ANY(slips))
      flux = conserved_where(slips, normal_stress_only(flux, face.normal), flux);
    if (perimeter.recording)
      record_flux(perimeter, site, VARIABLES, flux);
  }
  return flux;
}
