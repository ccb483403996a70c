/* The gas and the numerical choices: all that the formulas need besides the flow itself. */
#pragma once

#include "physics/gas.h"

/* The structural choices. OpenCL programs are compiled for one set of them. */
#define SCHEME_CHOICES(X)                                                                          \
  X(flux) X(reconstruction) X(limiter) X(viscosity) X(has_source) X(is_steady) X(stages)

typedef struct {
#define X(name) int name;
  SCHEME_CHOICES(X)
#undef X
} Scheme;

typedef struct {
  Scheme scheme;
  Gas gas;
} Model;

FUNCTION bool is_viscous(Model model) {
  return model.scheme.viscosity != VISCOSITY_none;
}

FUNCTION real viscosity(Model model, real theta) {
  switch (model.scheme.viscosity) {
  default:
#define X(name)                                                                                    \
  case VISCOSITY_##name:                                                                           \
    return viscosity_##name(model.gas, theta);
    VISCOSITY_LAWS(X)
#undef X
  }
}

/* A cell's primitives, with what the viscous terms derive from them. */
typedef struct {
  Primitive state;
  real theta, viscosity;
} Cell;

enum { CELL_FIELDS = VARIABLES + 2 };

FUNCTION Cell to_cell(Model model, Conserved conserved) {
  Primitive state = to_primitive(model.gas, conserved);
  real theta = theta_of(state);
  return (Cell){state, theta, viscosity(model, theta)};
}

/* The six cells that touch a face. Its normal points from `before` to `after`; index 0 is one step
 * back along the face, 1 is at the face, and 2 is one step on. */
typedef struct {
  Cell before[3], after[3];
} FaceCells;
