/* Loads and stores of whole states and metrics, from buffers of one flat array per variable. */
#pragma once

#include "launch.h"
#include "physics/reconstruction.h"
#include "physics/update.h"

FUNCTION int cell_index(Extent extent, int i, int j) {
  return extent.origin + j * extent.pitch + i;
}

FUNCTION int step_along(Extent extent, int direction) {
  return direction == ALONG_I ? 1 : extent.pitch;
}

FUNCTION Vector load_vector(GLOBAL const scalar *at, size_t plane) {
  return (Vector){load(at), load(at + plane)};
}

FUNCTION Conserved load_conserved(GLOBAL const scalar *at, size_t plane) {
  return (Conserved){load(at), load(at + plane), load(at + 2 * plane), load(at + 3 * plane)};
}

FUNCTION void store_conserved(GLOBAL scalar *at, size_t plane, Conserved value) {
  store(at, value.mass);
  store(at + plane, value.x_momentum);
  store(at + 2 * plane, value.y_momentum);
  store(at + 3 * plane, value.energy);
}

FUNCTION Primitive load_primitive(GLOBAL const scalar *at, size_t plane) {
  return (Primitive){load(at), load(at + plane), load(at + 2 * plane), load(at + 3 * plane)};
}

FUNCTION Cell load_cell(GLOBAL const scalar *at, size_t plane) {
  return (Cell){load_primitive(at, plane), load(at + VARIABLES * plane),
                load(at + (VARIABLES + 1) * plane)};
}

FUNCTION void store_cell(GLOBAL scalar *at, size_t plane, Cell cell) {
  Primitive state = cell.state;
  store_conserved(at, plane, (Conserved){state.density, state.u, state.v, state.pressure});
  store(at + VARIABLES * plane, cell.theta);
  store(at + (VARIABLES + 1) * plane, cell.viscosity);
}

FUNCTION Primitive load_local_primitive(LOCAL const scalar *at, int plane) {
  return (Primitive){load_local(at), load_local(at + plane), load_local(at + 2 * plane),
                     load_local(at + 3 * plane)};
}

FUNCTION void store_local_primitive(LOCAL scalar *at, int plane, Primitive value) {
  store_local(at, value.density);
  store_local(at + plane, value.u);
  store_local(at + 2 * plane, value.v);
  store_local(at + 3 * plane, value.pressure);
}

FUNCTION Conserved load_local_conserved(LOCAL const scalar *at, int plane) {
  Primitive parts = load_local_primitive(at, plane);
  return (Conserved){parts.density, parts.u, parts.v, parts.pressure};
}

FUNCTION void store_local_conserved(LOCAL scalar *at, int plane, Conserved value) {
  store_local_primitive(at, plane,
                        (Primitive){value.mass, value.x_momentum, value.y_momentum, value.energy});
}

FUNCTION Source load_source(Model model, GLOBAL const scalar *sources, int cell, size_t plane) {
  if (!model.scheme.has_source)
    return (Source){{0, 0, 0, 0}, 0};
  return (Source){load_conserved(sources + cell, plane), load(sources + cell + VARIABLES * plane)};
}

/* A cell's state after a Runge-Kutta stage. `start` points at the one that began the step. */
FUNCTION Conserved after_stage(Launch launch, int kind, Conserved value, real step,
                               Conserved change, GLOBAL const scalar *start) {
  value = conserved_plus(value, step, change);
  if (kind == STAGE_FIRST)
    return value;
  return pulled_back(value, launch.numbers.start_weight, load_conserved(start, launch.plane));
}

/* The nodes and cell centres of one extent. The nodes of a left-handed one are stored negated,
 * which turns its normals the right way at no cost: only their differences are used. */
typedef struct {
  GLOBAL const scalar *geometry;
  size_t plane;
  Extent extent;
} Metrics;

FUNCTION Vector load_point(Metrics metrics, int index, int field) {
  return load_vector(metrics.geometry + field * metrics.plane + index, metrics.plane);
}

FUNCTION Vector load_node(Metrics metrics, int index) {
  return load_point(metrics, index, NODE_FIELD);
}

FUNCTION Vector load_centre(Metrics metrics, int index) {
  return load_point(metrics, index, CENTRE_FIELD);
}

FUNCTION Quad load_quad(Metrics metrics, int cell) {
  int above = cell + metrics.extent.pitch;
  return quad_between(load_node(metrics, cell), load_node(metrics, cell + 1),
                      load_node(metrics, above), load_node(metrics, above + 1));
}

/* The face between two nodes, in the order of their index, and two centres. */
FUNCTION Face grid_face(Extent extent, int direction, Vector first_node, Vector second_node,
                        Vector centre_before, Vector centre_after) {
  return direction == ALONG_I ? face_between(vector_minus(second_node, first_node), centre_before,
                                             centre_after, (scalar)extent.handedness)
                              : face_between(vector_minus(first_node, second_node), centre_before,
                                             centre_after, (scalar)-extent.handedness);
}

/* The face on the low side of `cell`. */
FUNCTION Face load_face(Metrics metrics, int cell, int direction) {
  int through = step_along(metrics.extent, direction);
  int along = step_along(metrics.extent, 1 - direction);
  return grid_face(metrics.extent, direction, load_node(metrics, cell),
                   load_node(metrics, cell + along), load_centre(metrics, cell - through),
                   load_centre(metrics, cell));
}

FUNCTION Vector load_line_direction(Metrics metrics, int cell, int direction) {
  int step = step_along(metrics.extent, direction);
  return vector_minus(load_centre(metrics, cell + step), load_centre(metrics, cell - step));
}
