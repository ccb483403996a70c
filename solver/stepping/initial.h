/* The state that a case's `initial` formulas give. */
#pragma once

#include "stepping/upload.h"

/* Cell averages of the conserved variables, by Gauss quadrature of an order above the scheme's. */
RowSource initial_rows(const Mesh *mesh);
