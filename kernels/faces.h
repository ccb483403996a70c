/* The two fluxes through a face of the grid, with what is special on an extent's perimeter: walls
 * are sealed, and the fluxes are recorded, for the forces. */
#pragma once

#include "fields.h"
#include "physics/boundary_state.h"
#include "physics/inviscid_flux.h"
#include "physics/viscous_flux.h"

typedef struct {
  GLOBAL const int *surfaces; /* by perimeter face */
  GLOBAL scalar *records;     /* of this step */
  bool recording;
} Perimeter;

/* The faces on the low side of LANES cells from (i, j). Lanes outside first_i to last_i are idle. */
typedef struct {
  Extent extent;
  int direction, i, j, first_i, last_i;
} FaceSite;

FUNCTION Perimeter perimeter_of(Launch launch, int kind, GLOBAL const int *surfaces,
                                GLOBAL scalar *records) {
  return (Perimeter){surfaces, records + (size_t)launch.row * launch.face_count * FACE_RECORD,
                     stage_records(kind)};
}

FUNCTION bool touches_perimeter(FaceSite site) {
  if (site.direction == ALONG_I)
    return site.i <= 0 || site.i + LANES > site.extent.ni;
  return site.j == 0 || site.j == site.extent.nj;
}

FUNCTION bool is_high_side(FaceSite site, int lane) {
  return site.direction == ALONG_I ? site.i + lane > 0 : site.j > 0;
}

/* The lane's number among the perimeter faces, or -1. */
FUNCTION int perimeter_face(FaceSite site, int lane) {
  Extent extent = site.extent;
  int i = site.i + lane, high = is_high_side(site, lane);
  if (i < site.first_i || i > site.last_i)
    return -1;
  if (site.direction == ALONG_J)
    return extent.first_face + 2 * extent.nj + high * extent.ni + i;
  return i == 0 || i == extent.ni ? extent.first_face + high * extent.nj + site.j : -1;
}

/* Each lane's Surface, negated where the gas lies on the face's high side. */
FUNCTION real signed_surfaces(Perimeter perimeter, FaceSite site) {
  Lanes surfaces;
  FOR_EACH_LANE(lane) {
    int face = perimeter_face(site, lane);
    int surface = face < 0 ? SURFACE_OPEN : perimeter.surfaces[face];
    surfaces.lane[lane] = (scalar)(is_high_side(site, lane) ? surface : -surface);
  }
  return surfaces.all;
}

FUNCTION void record_flux(Perimeter perimeter, FaceSite site, int offset, Conserved flux) {
  Lanes parts[VARIABLES] = {{flux.mass}, {flux.x_momentum}, {flux.y_momentum}, {flux.energy}};
  FOR_EACH_LANE(lane) {
    int face = perimeter_face(site, lane);
    if (face >= 0)
      UNROLLED
      for (int k = 0; k < VARIABLES; k++)
        perimeter.records[face * FACE_RECORD + offset + k] = parts[k].lane[lane];
  }
}

/* Reconstruction from ghosts is not an exact mirror image, so a wall would leak. It meets the
 * mirror image of the reconstructed state instead. */
FUNCTION Conserved face_inviscid_flux(Model model, Perimeter perimeter, FaceSite site,
                                      Riemann face) {
  if (RARELY(touches_perimeter(site))) {
    real surface = signed_surfaces(perimeter, site);
    Primitive image = mirrored(primitive_where(surface < 0, face.right, face.left), face.normal);
    face.left = primitive_where(surface < 0, image, face.left);
    face.right = primitive_where(surface > 0, image, face.right);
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
    mask slips = fabs(signed_surfaces(perimeter, site)) == K(SURFACE_SLIP);
    flux = conserved_where(slips, normal_stress_only(flux, face.normal), flux);
    if (perimeter.recording)
      record_flux(perimeter, site, VARIABLES, flux);
  }
  return flux;
}
