/* What every boundary function is given besides the state inside. */
#pragma once

#include "physics/model.h"

typedef struct {
  Vector normal;   /* unit, outward */
  Primitive given; /* what the boundary imposes; each function says which parts it reads */
  real thermal;    /* a wall's theta, or its heat flux times the distance to the ghost */
} Condition;

enum { CONDITION_FIELDS = VARIABLES + 3 };
