/* The parts of `bowshock run` that a sweep uses for each of its points. */
#pragma once

#include "driver/march.h"
#include "driver/setup.h"

/* Chooses and claims the output folder on the leading rank, and tells the others. */
Error run_claim_folder(Pool *pool, const Options *options, const char *case_name,
                       const char **folder);

/* Marches, then writes the last results. A run that diverged, stalled or was interrupted is still a
 * success here: `verdict` says so, with a kind of 0 if all went well. */
Error run_to_end(Pool *pool, Solver *solver, StartKind start, Results *results, FILE *log,
                 Summary *summary, Failure *verdict);
