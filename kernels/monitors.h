/* Kernels that watch a run. Steps leave their records on the device, and the sums below condense a
 * whole batch of them at once, with ITEM_J as the step. Each sum has a fixed order. */
#pragma once

#include "clock.h"
#include "fields.h"

KERNEL void sum_residuals(LAUNCHED, GLOBAL const scalar *restrict parts,
                          GLOBAL scalar *restrict sums) {
  if (ITEM_I >= RESIDUAL_RECORD)
    return;
  parts += (size_t)ITEM_J * launch.part_count * RESIDUAL_RECORD + ITEM_I;
  scalar sum = 0;
  for (int part = 0; part < launch.part_count; part++)
    sum += parts[part * RESIDUAL_RECORD];
  sums[ITEM_J * RESIDUAL_RECORD + ITEM_I] = sum;
}

KERNEL void sum_spans(LAUNCHED, GLOBAL const scalar *restrict records,
                      GLOBAL const Span *restrict spans, GLOBAL const scalar *restrict arms,
                      GLOBAL scalar *restrict sums) {
  if (ITEM_I >= launch.count)
    return;
  Span span = spans[ITEM_I];
  scalar sum[SPAN_RECORD] = {0};
  for (int face = span.first_face; face < span.first_face + span.count; face++) {
    GLOBAL const scalar *record =
        records + ((size_t)ITEM_J * launch.face_count + face) * FACE_RECORD;
    scalar x = arms[2 * face], y = arms[2 * face + 1];
    UNROLLED
    for (int k = 0; k < FACE_RECORD; k++)
      sum[k] += record[k];
    sum[FACE_RECORD] +=
        x * (record[2] - record[VARIABLES + 2]) - y * (record[1] - record[VARIABLES + 1]);
  }
  UNROLLED
  for (int k = 0; k < SPAN_RECORD; k++)
    sums[((size_t)ITEM_J * launch.count + ITEM_I) * SPAN_RECORD + k] = sum[k];
}

/* Copies the state of a listed cell into this step's row. */
FUNCTION void sample_cell(Launch launch, int sample, GLOBAL const scalar *state,
                          GLOBAL const int *cells, GLOBAL scalar *samples) {
  for (int k = 0; k < VARIABLES; k++)
    samples[((size_t)launch.row * launch.sample_count + sample) * VARIABLES + k] =
        state[(size_t)launch.plane * k + cells[sample]];
}

KERNEL void sample_cells(LAUNCHED, GLOBAL const scalar *restrict state,
                         GLOBAL const int *restrict cells, GLOBAL scalar *restrict samples) {
  if (ITEM_I < launch.sample_count)
    sample_cell(launch, ITEM_I, state, cells, samples);
}

/* Adds the step that ended at launch.clock to the running
 * time averages of the primitives and theta. */
KERNEL void average(LAUNCHED, GLOBAL const scalar *restrict state,
                    GLOBAL const Clock *restrict clocks, GLOBAL scalar *restrict means) {
  Clock end = clocks[launch.clock];
  int index = ITEM_I * LANES;
  if (index >= launch.plane || end.time <= launch.average_start || end.bad_cell != NO_BAD_CELL)
    return;
  scalar share = (scalar)(end.time - clocks[launch.clock - launch.scheme.stages].time) /
                 (scalar)(end.time - launch.average_start);
  Cell now = to_cell(model_of(launch), load_conserved(state + index, launch.plane));
  Cell mean = load_cell(means + index, launch.plane);
  mean.state = primitive_plus(mean.state, share, primitive_minus(now.state, mean.state));
  mean.theta += share * (now.theta - mean.theta);
  store_cell(means + index, launch.plane, mean);
}
