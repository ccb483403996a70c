#include "steady/multigrid.h"

static NDRange for_cells(const Level *level, Launch *launch) {
  launch->count = level->cell_count;
  return (NDRange){.items = level->cell_count, .rows = 1};
}

/* There are few lines, so each is a group of its own, on whichever compute unit is free. */
static NDRange for_routes(int first, int end, Launch *launch) {
  launch->first = first, launch->count = end - first;
  return (NDRange){.items = end - first, .rows = 1, .group = 1};
}

void multigrid_factor(const Multigrid *multigrid, Launch launch) {
  Solver *solver = multigrid->solver;
  Device *device = solver->device;
  const Level *finest = multigrid->levels;
  launch.count = finest->cell_count, launch.first = 0;
  for (int k = 0; k < solver->mesh.piece_count; k++) {
    launch.extent = solver->mesh.extents[k];
    NDRange cells = {.items = launch.extent.ni, .rows = launch.extent.nj};
    LAUNCH(device, assemble, &launch, cells, solver_state(solver, 0), solver->geometry, solver->sources,
           finest->neighbours, multigrid->boundaries, solver->ghosts, solver->conditions, finest->matrix,
           multigrid->weights);
    launch.first += cells.items * cells.rows;
  }
  for (const Level *level = finest; level < finest + multigrid->level_count; level++) {
    if (level > finest)
      LAUNCH(device, coarsen_matrix, &launch, for_cells(level, &launch), level[-1].matrix, level[-1].neighbours,
             level[-1].parents, level->first_children, level->children, level->matrix);
    LAUNCH(device, factor_lines, &launch, for_routes(0, level->lines.route_count, &launch), level->matrix,
           level->routes, level->stops, level->factors);
  }
}

static void smooth(Device *device, Launch launch, const Level *level) {
  const int *firsts = level->lines.first_routes;
  for (int colour = 0; colour < level->lines.colour_count; colour++)
    LAUNCH(device, solve_lines, &launch, for_routes(firsts[colour], firsts[colour + 1], &launch), level->factors,
           level->routes, level->stops, level->right_side, level->forward, level->solution);
}

/* A sawtooth cycle: with no smoothing on the way down, no residual has to be formed. The
 * coarse levels are cheap, so they get a second sweep. */
void multigrid_cycle(const Multigrid *multigrid) {
  Device *device = multigrid->solver->device;
  Launch launch = multigrid->solver->launch;
  const Level *finest = multigrid->levels, *coarsest = finest + multigrid->level_count - 1;
  for (const Level *level = finest + 1; level <= coarsest; level++)
    LAUNCH(device, restrict_sum, &launch, for_cells(level, &launch), level[-1].right_side, level->first_children,
           level->children, level->right_side);
  device_zero(device, coarsest->solution, (size_t)coarsest->cell_count * TUPLE_BYTES);
  for (int k = multigrid->level_count - 1; k >= 0; k--) {
    const Level *level = finest + k;
    if (level < coarsest)
      LAUNCH(device, prolong, &launch, for_cells(level, &launch), level[1].solution, level->parents, level->solution);
    for (int sweep = 0; sweep < (k ? 2 : 1); sweep++)
      smooth(device, launch, level);
  }
}
