/* The progress line: redrawn in place on a terminal, and otherwise printed ever more rarely. */
#pragma once

#include "stepping/solver.h"

#include <stdio.h>

typedef struct {
  FILE *log;
  bool on_terminal, line_open;
  double started, next_due;
  double first_share; /* of the run that was done before this process began */
} Progress;

Progress progress_start(FILE *log);

/* `drop` is a steady run's residual drop, and `rate` is in cell-stages a second. */
void progress_show(Progress *progress, const Solver *solver, double drop, double rate,
                   bool is_last);

/* Ends the line, so that something else can be printed. */
void progress_break(Progress *progress);
