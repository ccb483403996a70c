/* The steady solver: Jacobian-free Newton-Krylov on the back end's own residual. */
#pragma once

#include "stepping/solver.h"

typedef struct Newton Newton;

/* Unless the solver's state `is_near` the answer, the first step solves on coarser grids. */
Error newton_create(Pool *pool, Solver *solver, bool is_near, Newton **newton);

/* One iteration. Call it straight after `evaluate`. */
Error newton_step(Newton *newton);

bool newton_has_stalled(const Newton *newton);

/* Evaluations of the residual so far, counted in whole fine grids. */
double newton_evaluations(const Newton *newton);

/* Iterates to the case's tolerance, and writes nothing. */
Error newton_solve(Solver *solver, bool *converged);

/* Bytes on the device for each cell, on top of the solver's own. */
double newton_cell_bytes(const Case *flow_case);
