/* The time step and the stop conditions, as the kernels see them. */
#pragma once

#include "launch.h"

FUNCTION bool clock_runs(Clock clock, Ticks stop) {
  return clock.time != NOT_REACHED && clock.time < stop && clock.bad_cell == NO_BAD_CELL;
}

FUNCTION bool stage_runs(Launch launch, GLOBAL const Clock *clocks) {
  return clock_runs(clocks[launch.clock], launch.stop);
}

/* The step that starts at `clock`. Local steps have no common time, so a tick counts each. */
FUNCTION Ticks step_ticks(Launch launch, Clock clock) {
  if (model_of(launch).scheme.is_steady)
    return 1;
  Ticks left = launch.stop - clock.time;
  scalar stable = launch.numbers.cfl / (scalar)bits_float(clock.rate);
  return stable < (scalar)left ? (Ticks)stable : left;
}

/* Positive floats order as their bits do. */
FUNCTION unsigned rate_bits(Launch launch, scalar rate) {
  return float_bits((float)(rate * launch.numbers.tick));
}

/* One work-item of each stage calls this. */
FUNCTION void wind_clock(Launch launch, int kind, Clock clock, GLOBAL Clock *next) {
  if (kind == STAGE_LAST) {
    next->time = clock.time + step_ticks(launch, clock);
  } else if (kind != STAGE_STORE) {
    next->time = clock.time;
    next->rate = clock.rate;
  }
}
