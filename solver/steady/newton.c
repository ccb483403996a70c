#include "steady/newton.h"
#include "steady/tune.h"
#include "base/text.h"

#include "grid/quality.h"
#include "steady/convergence.h"
#include "steady/gmres.h"
#include "steady/prolongation.h"
#include "stepping/advance.h"
#include "stepping/initial.h"

enum { PATIENCE = 100 };

struct Newton {
  Solver *solver;
  const Rung *rungs; /* from the solver's own grid down */
  int rung_count;
  Gmres gmres;
  bool is_cold;
  double cfl;
  double lowest_norm;
  int steps_since_lowest;
  double coarse_evaluations;
};

double newton_cell_bytes(const Case *flow_case) {
  double level = (CELL_BLOCKS + 2 * STOP_BLOCKS) * MATRIX_BYTES + 4 * TUPLE_BYTES + sizeof(Sides) + 2 * sizeof(Stop);
  double own = 4 * level / 3 + (2 * KRYLOV_DIMENSION + 3) * TUPLE_BYTES + VARIABLES * precision_bytes(flow_case->precision);
  /* The coarser grids' solvers take a third more, for a while. */
  return 4 * own / 3;
}

static Error newton_on(Pool *pool, Solver *solver, const Rung *rungs, int rung_count, Newton *newton) {
  *newton = (Newton){solver, rungs, rung_count, .is_cold = true, .cfl = TUNE(T_CFL0, 10), .lowest_norm = INFINITY};
  return gmres_create(pool, solver, rungs, rung_count, &newton->gmres);
}

Error newton_create(Pool *pool, Solver *solver, bool is_near, Newton **newton) {
  Ladder *ladder;
  ALLOCATE(pool, ladder, 1);
  ALLOCATE(pool, *newton, 1);
  TRY(ladder_build(pool, solver->mesh.grid, solver->mesh.partition, ladder));
  TRY(newton_on(pool, solver, ladder->rungs, ladder->count, *newton));
  (*newton)->is_cold = !is_near;
  (*newton)->cfl = is_near ? TUNE(T_CFLW, 100) : (*newton)->cfl;
  return NULL;
}

static Error iterate(Newton *newton, double tolerance, int most_steps, bool *converged) {
  for (;;) {
    Readings reading;
    double drop;
    TRY(steady_assess(newton->solver, &reading, &drop));
    *converged = drop <= tolerance;
    if (*converged || newton->solver->now.step >= most_steps || newton_has_stalled(newton))
      return NULL;
    TRY(newton_step(newton));
  }
}

static bool can_sequence(const Newton *newton) {
  if (newton->rung_count < 2 || (double)newton->rungs[1].grid.cell_count < TUNE(T_SEQ, 400))
    return false;
  const Grid *coarse = &newton->rungs[1].grid;
  for (int b = 0; b < coarse->block_count; b++)
    if (block_check(coarse, b, newton->solver->flow_case->precision))
      return false;
  return true;
}

/* Shocks and bubbles move about a cell an iteration, so they are put in place where cells are few. */
static Error start_from_coarser(Newton *newton) {
  SCOPED Pool scratch = {0};
  const Rung *rung = &newton->rungs[1];
  Case flow_case = *newton->solver->flow_case;
  flow_case.probes.count = 0;
  Solver solver;
  Newton coarse;
  TRY(solver_create(&scratch, &flow_case, &rung->grid, rung->partition, newton->solver->device, &solver));
  TRY(upload_state(&solver, initial_rows(&solver.mesh)));
  advance_begin(&solver);
  TRY(newton_on(&scratch, &solver, rung, newton->rung_count - 1, &coarse));
  bool converged;
  TRY(iterate(&coarse, fmax(TUNE(T_CTOL, 1e-3), flow_case.steady.tolerance), TUNE(T_CSTEPS, 60), &converged));
  newton->coarse_evaluations =
      newton_evaluations(&coarse) * (double)rung->grid.cell_count / (double)newton->rungs->grid.cell_count;
  newton->cfl = fmin(coarse.cfl, TUNE(T_CFLS, 1000));
  return prolong_state(&solver, newton->rungs, newton->solver);
}

static Launch launch_at_cfl(const Newton *newton) {
  const Survey *survey = &newton->solver->survey;
  Launch launch = newton->solver->launch;
  double density = survey->scale.mass, speed = survey->scale.x_momentum / density;
  launch.numbers.units = (Units){density, speed, 1 / density, 1 / speed, 1 / survey->area, 1 / survey->rms_rate};
  launch.numbers.cfl = newton->cfl;
  return launch;
}

static Error take_step(Newton *newton) {
  Solver *solver = newton->solver;
  Launch launch = launch_at_cfl(newton);
  LinearSolve solve;
  TRY(gmres_solve(&newton->gmres, launch, TUNE(T_ETA, 0.05), &solve));
  double share = 1, norms[2];
  bool accepted = false;
  for (int tries = 0; tries < 3 && isfinite(solve.reduction); tries++, share /= 2) {
    TRY(gmres_try_step(&newton->gmres, launch, solve, share, norms));
    accepted = norms[0] < TUNE(T_ACCEPT, 1) * solve.initial_norm;
    if (accepted)
      break;
  }
  if (getenv("T_LOG"))
    printf("%7zu step %3d cfl %8.2g its %2d red %.3f share %.2f unsteady %.3f steady %.3f norm %.2e %s t=%.3f\n", solver->mesh.cell_count, solver->now.step,
           newton->cfl, solve.iterations, solve.reduction, share, norms[0] / solve.initial_norm, norms[1] / solve.initial_norm, solve.initial_norm, accepted ? "" : "REJECT", fmod(wall_seconds(),100));
  if (accepted)
    solver->current = (solver->current + 2) % 3;
  double growth = !accepted ? 0.2 : share < 1 ? 0.7 : solve.reduction > 0.5 ? 0.5 : solve.reduction > 0.2 ? 1 : norms[0] < 0.3 * solve.initial_norm ? TUNE(T_GROW, 4) : TUNE(T_GROW2, 2);
  newton->cfl = fmin(fmax(newton->cfl * growth, 0.1), TUNE(T_CFLMAX, 1e8));
  newton->steps_since_lowest++;
  if (solve.initial_norm < 0.9 * newton->lowest_norm)
    newton->lowest_norm = solve.initial_norm, newton->steps_since_lowest = 0;
  return NULL;
}

Error newton_step(Newton *newton) {
  bool sequences = newton->is_cold && can_sequence(newton);
  newton->is_cold = false;
  TRY(sequences ? start_from_coarser(newton) : take_step(newton));
  newton->solver->now.step++;
  return NULL;
}

bool newton_has_stalled(const Newton *newton) { return newton->steps_since_lowest > PATIENCE; }

double newton_evaluations(const Newton *newton) { return newton->gmres.evaluations + newton->coarse_evaluations; }

Error newton_solve(Solver *solver, bool *converged) {
  SCOPED Pool scratch = {0};
  const Case *flow_case = solver->flow_case;
  Newton *newton;
  TRY(newton_create(&scratch, solver, flow_case->initial.file, &newton));
  return iterate(newton, flow_case->steady.tolerance, flow_case->steady.max_iterations, converged);
}
