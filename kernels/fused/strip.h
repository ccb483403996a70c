/* A work-group's window on its tile: a few rows of cells, kept in local memory as it marches up.
 *
 * On a GPU a work-item is one column, and a column's values lie together, so that the width of the
 * group can be chosen at launch. On a CPU the group is one work-item that walks each row in packets
 * of LANES columns, up to STRIP_WIDTH. Both have DEPTH extra columns on each side of the tile. */
#pragma once

#include "faces.h"

enum { RING_ROWS = STRIP_RING_ROWS(DEPTH), SLOTS = STRIP_SLOTS(DEPTH) };

#if LANES == 1
#define GROUP_SIZE ((int)get_local_size(0))
enum { PACKETS = 1, COLUMN_STEP = SLOTS, SLOT_STEP = 1, STRIP_MARGIN = 0 };
#else
#define GROUP_SIZE 1
/* Idle lanes read a little past each end of a row. */
enum {
  PACKETS = STRIP_WIDTH / LANES,
  COLUMN_STEP = 1,
  STRIP_MARGIN = LANES,
  SLOT_STEP = STRIP_WIDTH + 2 * STRIP_MARGIN
};
#endif

/* Columns and rows count from the tile's first cell. */
typedef struct {
  Model model;
  Tile tile;
  Metrics metrics;
  Perimeter perimeter;
  LOCAL scalar *ring;   /* the cells of the last RING_ROWS rows */
  LOCAL scalar *edges;  /* a row's states at the cells' high-i faces */
  LOCAL scalar *fluxes; /* a row's fluxes through the cells' low-i faces */
} Strip;

/* Runs over this work-item's packets that have a column in first to last. */
#define FOR_EACH_PACKET(first, last)                                                               \
  for (int packet = 0, column = ITEM_IN_GROUP * LANES - DEPTH;                                     \
       packet < PACKETS && column <= (last); packet++, column += LANES)                            \
    if (column + LANES > (first))

FUNCTION Strip strip_in(LOCAL scalar *memory, Model model, Tile tile, Metrics metrics,
                        Perimeter perimeter) {
  /* Idle lanes compute on NaN, which is never stored and never takes a rare branch. */
  for (int slot = 0; LANES > 1 && slot < SLOTS; slot++) {
    LOCAL scalar *row = memory + slot * SLOT_STEP;
    int last = STRIP_MARGIN + (tile.width + 2 * DEPTH - 1) / LANES * LANES;
    store_local(row, NAN);
    store_local(row + last, NAN);
    store_local(row + last + LANES, NAN);
  }
  LOCAL scalar *ring = memory + (STRIP_MARGIN + DEPTH) * COLUMN_STEP;
  LOCAL scalar *edges = ring + RING_ROWS * CELL_FIELDS * SLOT_STEP;
  return (Strip){model, tile, metrics, perimeter, ring, edges, edges + VARIABLES * SLOT_STEP};
}

FUNCTION int strip_index(Strip strip, int column, int row) {
  return cell_index(strip.tile.extent, strip.tile.i + column, strip.tile.j + row);
}

FUNCTION LOCAL scalar *ring_at(Strip strip, int column, int row) {
  return strip.ring + (int)((unsigned)(row + RING_ROWS) % RING_ROWS) * CELL_FIELDS * SLOT_STEP + column * COLUMN_STEP;
}

FUNCTION void put_cell(Strip strip, int column, int row, Cell cell) {
  LOCAL scalar *at = ring_at(strip, column, row);
  store_local_primitive(at, SLOT_STEP, cell.state);
  store_local(at + VARIABLES * SLOT_STEP, cell.theta);
  if (is_viscous(strip.model))
    store_local(at + (VARIABLES + 1) * SLOT_STEP, cell.viscosity);
}

FUNCTION Cell get_cell(Strip strip, int column, int row) {
  LOCAL const scalar *at = ring_at(strip, column, row);
  return (Cell){load_local_primitive(at, SLOT_STEP), load_local(at + VARIABLES * SLOT_STEP),
                load_local(at + (VARIABLES + 1) * SLOT_STEP)};
}

FUNCTION void put_flux(Strip strip, int column, Conserved flux) {
  store_local_primitive(strip.fluxes + column * COLUMN_STEP, SLOT_STEP,
                        (Primitive){flux.mass, flux.x_momentum, flux.y_momentum, flux.energy});
}

FUNCTION Conserved get_flux(Strip strip, int column) {
  Primitive parts = load_local_primitive(strip.fluxes + column * COLUMN_STEP, SLOT_STEP);
  return (Conserved){parts.density, parts.u, parts.v, parts.pressure};
}

FUNCTION Edges strip_edges(Strip strip, int column, int row, int direction) {
  int di = direction == ALONG_I, dj = direction == ALONG_J;
  Line line = {.theta = get_cell(strip, column, row).theta,
               .direction =
                   load_line_direction(strip.metrics, strip_index(strip, column, row), direction)};
  UNROLLED
  for (int n = 1 - DEPTH; n < DEPTH; n++)
    line.cells[MAX_REACH + n] = get_cell(strip, column + n * di, row + n * dj).state;
  return reconstruct(strip.model, line);
}

/* The whole flux through the face on the low side of a cell. */
FUNCTION Conserved strip_flux(Strip strip, int column, int row, int direction, Primitive left,
                              Primitive right) {
  int di = direction == ALONG_I, dj = direction == ALONG_J;
  FaceCells cells;
  UNROLLED
  for (int k = 0; k < 3; k++) {
    cells.before[k] = get_cell(strip, column - di + (k - 1) * dj, row - dj + (k - 1) * di);
    cells.after[k] = get_cell(strip, column + (k - 1) * dj, row + (k - 1) * di);
  }
  Tile tile = strip.tile;
  FaceSite site = {tile.extent, direction, tile.i + column, tile.j + row,
                   tile.i,      tile.i + tile.width - dj};
  Face face = load_face(strip.metrics, strip_index(strip, column, row), direction);
  Conserved flux = face_inviscid_flux(strip.model, strip.perimeter, site,
                                      (Riemann){left, right, face.normal, shock_sensor(cells)});
  if (is_viscous(strip.model))
    flux = conserved_minus(flux, face_viscous_flux(strip.model, strip.perimeter, site, face, cells));
  return flux;
}
