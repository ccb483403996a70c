/* A work-group's window on its tile: a ring of a few rows in local memory, which rises through it.
 *
 * On a GPU a work-item is one column, and a column's values lie together, so that the width of the
 * group can be chosen at launch. On a CPU the group is one work-item that walks each row in packets
 * of LANES columns. Either way, the lanes outside the tile compute along with the rest, because
 * that is cheaper than holding them back, and their results are never stored. */
#pragma once

#include "faces.h"

enum {
  RING_ROWS = STRIP_RING_ROWS(DEPTH),
  SLOTS = STRIP_SLOTS(DEPTH),
  STRIP_MARGIN = STRIP_MARGIN_COLUMNS(LANES)
};

#if LANES == 1
#define GROUP_SIZE ((int)get_local_size(0))
enum { PACKETS = 1, COLUMN_STEP = SLOTS, SLOT_STEP = 1 };
#else
#define GROUP_SIZE 1
enum { PACKETS = STRIP_WIDTH / LANES, COLUMN_STEP = 1, SLOT_STEP = STRIP_WIDTH + 2 * STRIP_MARGIN };
#endif

/* Columns count from the tile's first. A `rise` counts rows up from the strip's current one; the
 * ring holds rises 2 - DEPTH to DEPTH. */
typedef struct {
  Model model;
  Tile tile;
  Metrics metrics;
  Perimeter perimeter;
  int row;
  int ring[RING_ROWS];  /* where each row starts in `cells`, lowest first */
  LOCAL scalar *cells;  /* with their nodes and centres */
  LOCAL scalar *edges;  /* a row's states at the cells' high-i faces */
  LOCAL scalar *fluxes; /* a row's fluxes through the cells' low-i faces */
} Strip;

/* Runs over this work-item's packets, as far as column `last`. */
#define FOR_EACH_PACKET(last)                                                                      \
  for (int packet = 0, column = ITEM_IN_GROUP * LANES - DEPTH;                                     \
       LANES == 1 ? packet < 1 : column <= (last); packet++, column += LANES)

/* What the outermost lanes read past the ends is NaN, which never takes a rare branch. */
FUNCTION void clear_margins(LOCAL scalar *memory, int width) {
  int end = LANES == 1 ? GROUP_SIZE : (width + 2 * DEPTH + LANES - 1) / LANES * LANES;
  for (int slot = ITEM_IN_GROUP; slot < SLOTS; slot += GROUP_SIZE)
    for (int column = 0; column < STRIP_MARGIN; column += LANES) {
      LOCAL scalar *at = memory + slot * SLOT_STEP + column * COLUMN_STEP;
      store_local(at, NAN);
      store_local(at + (STRIP_MARGIN + end) * COLUMN_STEP, NAN);
      /* Some loops over the row stop a packet short. */
      if (LANES > 1)
        store_local(at + end, NAN);
    }
}

FUNCTION Strip strip_in(LOCAL scalar *memory, Model model, Tile tile, Metrics metrics,
                        Perimeter perimeter) {
  clear_margins(memory, tile.width);
  Strip strip = {model, tile, metrics, perimeter, -2};
  UNROLLED
  for (int k = 0; k < RING_ROWS; k++)
    strip.ring[k] = k * RING_FIELDS * SLOT_STEP;
  strip.cells = memory + (STRIP_MARGIN + DEPTH) * COLUMN_STEP;
  strip.edges = strip.cells + RING_ROWS * RING_FIELDS * SLOT_STEP;
  strip.fluxes = strip.edges + VARIABLES * SLOT_STEP;
  return strip;
}

/* The lowest row's memory becomes the highest's. */
FUNCTION Strip risen(Strip strip) {
  int lowest = strip.ring[0];
  UNROLLED
  for (int k = 0; k < RING_ROWS; k++)
    strip.ring[k] = k + 1 < RING_ROWS ? strip.ring[k + 1] : lowest;
  strip.row++;
  return strip;
}

FUNCTION int strip_index(Strip strip, int column, int rise) {
  return cell_index(strip.tile.extent, strip.tile.i + column, strip.tile.j + strip.row + rise);
}

FUNCTION LOCAL scalar *ring_at(Strip strip, int column, int rise, int field) {
  return strip.cells + column * COLUMN_STEP + strip.ring[rise + DEPTH - 2] + field * SLOT_STEP;
}

/* `field` is NODE_FIELD or CENTRE_FIELD. */
FUNCTION void put_point(Strip strip, int column, int rise, int field, Vector point) {
  LOCAL scalar *at = ring_at(strip, column, rise, CELL_FIELDS + field);
  store_local(at, point.x);
  store_local(at + SLOT_STEP, point.y);
}

FUNCTION void read_cell(Strip strip, GLOBAL const scalar *state, int column, int rise) {
  int index = strip_index(strip, column, rise);
  Cell cell = to_cell(strip.model, load_conserved(state + index, strip.metrics.plane));
  Vector node = load_node(strip.metrics, index), centre = load_centre(strip.metrics, index);
  put_point(strip, column, rise, NODE_FIELD, node);
  put_point(strip, column, rise, CENTRE_FIELD, centre);
  store_local_primitive(ring_at(strip, column, rise, 0), SLOT_STEP, cell.state);
  store_local(ring_at(strip, column, rise, VARIABLES), cell.theta);
  store_local(ring_at(strip, column, rise, VARIABLES + 1), cell.viscosity);
}

FUNCTION Cell get_cell(Strip strip, int column, int rise) {
  return (Cell){load_local_primitive(ring_at(strip, column, rise, 0), SLOT_STEP),
                load_local(ring_at(strip, column, rise, VARIABLES)),
                load_local(ring_at(strip, column, rise, VARIABLES + 1))};
}

FUNCTION Vector get_point(Strip strip, int column, int rise, int field) {
  LOCAL const scalar *at = ring_at(strip, column, rise, CELL_FIELDS + field);
  return (Vector){load_local(at), load_local(at + SLOT_STEP)};
}

/* Of the current row. */
FUNCTION Quad get_quad(Strip strip, int column) {
  return quad_between(
      get_point(strip, column, 0, NODE_FIELD), get_point(strip, column + 1, 0, NODE_FIELD),
      get_point(strip, column, 1, NODE_FIELD), get_point(strip, column + 1, 1, NODE_FIELD));
}

FUNCTION void put_flux(Strip strip, int column, Conserved flux) {
  store_local_primitive(strip.fluxes + column * COLUMN_STEP, SLOT_STEP,
                        (Primitive){flux.mass, flux.x_momentum, flux.y_momentum, flux.energy});
}

FUNCTION Conserved get_flux(Strip strip, int column) {
  Primitive parts = load_local_primitive(strip.fluxes + column * COLUMN_STEP, SLOT_STEP);
  return (Conserved){parts.density, parts.u, parts.v, parts.pressure};
}

/* Of a cell in the row above the current one. */
FUNCTION Edges strip_edges(Strip strip, int column, int direction) {
  int di = direction == ALONG_I, dj = direction == ALONG_J;
  Line line = {.theta = get_cell(strip, column, 1).theta,
               .direction = vector_minus(get_point(strip, column + di, 1 + dj, CENTRE_FIELD),
                                         get_point(strip, column - di, 1 - dj, CENTRE_FIELD))};
  UNROLLED
  for (int n = 1 - DEPTH; n < DEPTH; n++)
    line.cells[MAX_REACH + n] = get_cell(strip, column + n * di, 1 + n * dj).state;
  return reconstruct(strip.model, line);
}

/* The whole flux through the low face of a cell in the row above the current one. */
FUNCTION Conserved strip_flux(Strip strip, int column, int direction, Primitive left,
                              Primitive right) {
  int di = direction == ALONG_I, dj = direction == ALONG_J;
  FaceCells cells;
  UNROLLED
  for (int k = 0; k < 3; k++) {
    cells.before[k] = get_cell(strip, column - di + (k - 1) * dj, 1 - dj + (k - 1) * di);
    cells.after[k] = get_cell(strip, column + (k - 1) * dj, 1 + (k - 1) * di);
  }
  Tile tile = strip.tile;
  FaceSite site = {tile.extent,     direction,
                   tile.i + column, tile.j + strip.row + 1,
                   tile.i,          tile.i + tile.width - dj};
  Face face = grid_face(tile.extent, direction, get_point(strip, column, 1, NODE_FIELD),
                        get_point(strip, column + dj, 1 + di, NODE_FIELD),
                        get_point(strip, column - di, 1 - dj, CENTRE_FIELD),
                        get_point(strip, column, 1, CENTRE_FIELD));
  Riemann setting = riemann_setting(strip.model.gas, face.normal, cells);
  if (!is_viscous(strip.model))
    return face_inviscid_flux(strip.model, strip.perimeter, site, setting, left, right);
  /* First, so that the cells need not stay in registers through the Riemann solver. */
  Conserved viscous = face_viscous_flux(strip.model, strip.perimeter, site, face, cells);
  return conserved_minus(
      face_inviscid_flux(strip.model, strip.perimeter, site, setting, left, right), viscous);
}
