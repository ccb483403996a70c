#include "driver/run.h"

#include "base/text.h"
#include "driver/diagnosis.h"
#include "driver/restart.h"
#include "driver/signals.h"
#include "output/coefficients.h"
#include "output/folder.h"

#include <limits.h>
#include <sys/stat.h>

static bool same_folder(const char *first, const char *second) {
  struct stat a, b;
  return !stat(first, &a) && !stat(second, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/* A named checkpoint goes on in its own folder only if no later results there would be lost. */
static Error choose_folder(Pool *pool, const Options *options, const char *case_name,
                           const char **folder, FolderUse *use) {
  *folder = options->output;
  *use = options->overwrite ? FOLDER_OVERWRITE : options->restart ? FOLDER_CONTINUE : FOLDER_NEW;
  if (options->restart_file) {
    const char *home;
    bool is_newest;
    TRY(restart_locate(pool, options->restart_file, &home, &is_newest));
    bool at_home = *folder ? same_folder(*folder, home) : is_newest;
    if (at_home && !is_newest && !options->overwrite)
      return fail(ERROR_INPUT,
                  "%s has results from after that checkpoint. Add --overwrite to replace "
                  "them, or choose another --output.",
                  *folder);
    *use = at_home ? FOLDER_CONTINUE : options->overwrite ? FOLDER_OVERWRITE : FOLDER_NEW;
    *folder = at_home ? home : *folder;
  }
  if (*folder)
    return NULL;
  return *use == FOLDER_NEW || options->restart_file ? folder_fresh(pool, case_name, folder)
                                                     : folder_newest(pool, case_name, folder);
}

Error run_claim_folder(Pool *pool, const Options *options, const char *case_name,
                       const char **folder) {
  char *shared;
  ALLOCATE(pool, shared, PATH_MAX);
  if (team_leads()) {
    FolderUse use;
    TRY(choose_folder(pool, options, case_name, folder, &use));
    TRY(folder_claim(pool, *folder, use));
    snprintf(shared, PATH_MAX, "%s", *folder);
  }
  team_broadcast(shared, PATH_MAX, 0);
  *folder = shared;
  return NULL;
}

static Error verdict_on(const Solver *solver, const Summary *summary, Fault fault) {
  switch (summary->outcome) {
  case OUTCOME_diverged:
    return diagnose_divergence(solver, fault);
  case OUTCOME_not_converged:
    return diagnose_stall(solver, summary);
  case OUTCOME_interrupted:
    return fail(ERROR_SYSTEM,
                "interrupted at step %d. Run the same command with --restart to go on.",
                solver->now.step);
  default:
    return NULL;
  }
}

Error run_to_end(Pool *pool, Solver *solver, StartKind start, Results *results, FILE *log,
                 Summary *summary, Failure *verdict) {
  Fault fault = {0};
  TRY(march(solver, start, results, log, summary, &fault));
  /* The snapshot of an interrupted run comes after its checkpoint, so that a restart
   * replaces it. */
  bool interrupted = summary->outcome == OUTCOME_interrupted;
  if (interrupted)
    TRY(results_checkpoint(results, solver));
  TRY(results_snapshot(results, solver));
  /* A checkpoint on the brink of a blow-up would only push out one from before the trouble. */
  if (!interrupted && summary->outcome != OUTCOME_diverged &&
      solver->flow_case->output.checkpoint_seconds > 0)
    TRY(results_checkpoint(results, solver));
  TRY(results_finish(pool, results, solver, summary));
  diagnose_outflows(log, solver->flow_case, summary);
  Error error = verdict_on(solver, summary, fault);
  *verdict = error ? *error : (Failure){0};
  return NULL;
}

static void report_positions(FILE *log, const char *label, Positions positions) {
  for (int k = 0; k < positions.count && k < 4; k++)
    fprintf(log, "%s%s%.4g", k ? ", " : "; ", k ? "" : label, positions.at[k]);
  fputs(positions.count > 4 ? ", ..." : "", log);
}

static void report_walls(FILE *log, const Case *flow_case, const Summary *summary) {
  for (int group = 0; flow_case->has_coefficients && group < flow_case->groups.count; group++) {
    if (!flow_case->groups.at[group].is_wall)
      continue;
    Figures figures = load_figures(flow_case, reading_loads(summary->reading)[group]);
    fprintf(log, "  %s:", flow_case->groups.at[group].name);
    for (int k = FORCE_FIGURES; k < MAIN_FIGURES; k++)
      fprintf(log, "%s %s %.5g", k > FORCE_FIGURES ? "," : "", figures.at[k].name,
              figures.at[k].value);
    fprintf(log, " about (%g, %g)", flow_case->reference.moment_centre[0],
            flow_case->reference.moment_centre[1]);
    report_positions(log, "separation at x = ", summary->surfaces[group].separation);
    report_positions(log, "reattachment at x = ", summary->surfaces[group].reattachment);
    fputc('\n', log);
  }
}

static void report_end(FILE *log, const Solver *solver, const Summary *summary,
                       const char *folder) {
  if (summary->outcome == OUTCOME_finished || summary->outcome == OUTCOME_converged) {
    fprintf(log, "%s after %d %s, in %s\n",
            summary->outcome == OUTCOME_finished ? "Finished" : "Converged", solver->now.step,
            case_is_implicit(solver->flow_case) ? "iterations" : "steps",
            duration_text(summary->solve_seconds).text);
    if (summary->residual_drop > solver->flow_case->steady.tolerance)
      fprintf(log, "  The residual fell to %.2g of its peak, which is round-off in %s precision\n",
              summary->residual_drop, precision_names[solver->flow_case->precision]);
    report_walls(log, solver->flow_case, summary);
  }
  if (solver->now.retakes)
    fprintf(log, "%d steps were retaken shorter, to keep density and pressure positive\n",
            solver->now.retakes);
  const char *quote = strpbrk(folder, " ()&;") ? "\"" : "";
  fprintf(log, "Results are in %s\n", folder);
  if (summary->last_snapshot)
    fprintf(log,
            "  to plot:     bowshock-plot %s%s%s\n  to explore:  paraview %s%s/flow.hdf.series%s\n",
            quote, folder, quote, quote, folder, quote);
  fflush(log);
}

/* Bad input must leave no folder behind, so the state is set first where it can be. */
static Error prepare(Pool *pool, const Options *options, Solver *solver, const char **folder,
                     CheckpointHeader **resumed) {
  if (options->restart_file)
    TRY(restart_load(pool, options, NULL, solver, resumed));
  else if (!options->restart)
    TRY(setup_initial(solver));
  TRY(run_claim_folder(pool, options, solver->flow_case->name, folder));
  if (!options->restart || options->restart_file)
    return NULL;
  TRY(restart_load(pool, options, *folder, solver, resumed));
  return *resumed ? NULL : setup_initial(solver);
}

Error command_run(const Options *options) {
  SCOPED Pool pool = {0};
  Simulation *simulation;
  Device *device;
  ALLOCATE(&pool, simulation, 1);
  Case *flow_case = &simulation->flow_case;
  Solver *solver = &simulation->solver;
  TRY(case_read(&pool, options->case_path, options->overrides, flow_case));
  TRY(setup_device(&pool, options, flow_case, flow_case->backend, &device));
  TRY(setup_solver(&pool, options, device, simulation));
  setup_announce(options->log, solver);

  const char *folder;
  CheckpointHeader *resumed = NULL;
  TRY(prepare(&pool, options, solver, &folder, &resumed));
  const char *earlier = folder;
  if (options->restart_file)
    TRY(restart_locate(&pool, options->restart_file, &earlier, &(bool){false}));
  /* After the first kernel: compiling one, PoCL's LLVM takes these signals for itself. */
  signals_catch();
  Results *results;
  TRY(results_open(&pool, folder, solver, resumed, same_folder(earlier, folder) ? folder : earlier,
                   &results));
  Summary summary;
  Failure verdict;
  StartKind start = resumed ? START_RESUMED : flow_case->initial.file ? START_WARM : START_COLD;
  TRY(run_to_end(&pool, solver, start, results, options->log, &summary, &verdict));
  if (team_leads())
    report_end(options->log, solver, &summary, folder);
  return verdict.kind ? fail(verdict.kind, "%s", verdict.message) : NULL;
}
