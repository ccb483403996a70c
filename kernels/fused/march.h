/* The fused stage: all eight stages in one launch and one pass over memory.
 *
 * A work-group marches up its tile a row at a time, so that each reconstruction and each flux is
 * computed once. At the end it fills the ghosts that derive from its own cells, ready for the next
 * launch. Barriers stay unconditional: PoCL 3.1 miscompiles the alternatives. */
#pragma once

#include "fused/advance.h"
#include "ghosts.h"

/* What a packet of columns carries from one row to the next. */
typedef struct {
  Primitive top_edge;  /* of the row */
  Primitive left_edge; /* of the row */
  Conserved top_flux;
  Conserved outflow; /* through the row's j-faces */
} Carry;

FUNCTION void march_tile(Launch launch, Strip strip, Stage stage, int height, Tally *tally) {
  int width = strip.tile.width;
  Carry carry[PACKETS];
  for (int row = -2 * DEPTH; row < height; row++) {
    FOR_EACH_PACKET(-DEPTH, width + DEPTH - 1) {
      GLOBAL const scalar *state = stage.state + strip_index(strip, column, row + DEPTH);
      put_cell(strip, column, row + DEPTH,
               to_cell(strip.model, load_conserved(state, strip.metrics.plane)));
    }
    /* No barrier yet: the new row is read only by the column that wrote it. */
    if (row >= -2)
      FOR_EACH_PACKET(0, width - 1) {
        Carry *mine = &carry[packet];
        Edges above = strip_edges(strip, column, row + 1, ALONG_J);
        if (row >= -1) {
          Conserved flux = strip_flux(strip, column, row + 1, ALONG_J, mine->top_edge, above.low);
          if (row >= 0)
            mine->outflow = conserved_minus(flux, mine->top_flux);
          mine->top_flux = flux;
        }
        mine->top_edge = above.high;
      }
    if (row >= 0)
      FOR_EACH_PACKET(0, width) {
        Primitive left = load_local_primitive(strip.edges + (column - 1) * COLUMN_STEP, SLOT_STEP);
        put_flux(strip, column,
                 strip_flux(strip, column, row, ALONG_I, left, carry[packet].left_edge));
      }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (row >= 0)
      FOR_EACH_PACKET(0, width - 1) {
        Conserved sideways = conserved_minus(get_flux(strip, column + 1), get_flux(strip, column));
        advance_cells(launch, strip, stage, column, row,
                      conserved_plus(carry[packet].outflow, 1, sideways), tally);
      }
    if (row >= -1 && row + 1 < height)
      FOR_EACH_PACKET(-1, width) {
        Edges edges = strip_edges(strip, column, row + 1, ALONG_I);
        carry[packet].left_edge = edges.low;
        store_local_primitive(strip.edges + column * COLUMN_STEP, SLOT_STEP, edges.high);
      }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
}

#define FUSED_BUFFERS                                                                              \
  GLOBAL const scalar *restrict state, GLOBAL const scalar *restrict start, GLOBAL scalar *next,   \
      GLOBAL const scalar *restrict geometry, GLOBAL const scalar *restrict sources,               \
      GLOBAL const Tile *restrict tiles, GLOBAL const Ghost *restrict ghosts,                      \
      GLOBAL const scalar *restrict conditions, GLOBAL const int *restrict surfaces,               \
      GLOBAL scalar *restrict records, GLOBAL scalar *restrict parts, GLOBAL Clock *clocks

FUNCTION void fused_stage(Launch launch, int kind, LOCAL scalar *memory,
                          LOCAL unsigned *largest_rate, FUSED_BUFFERS) {
  int index = launch.first + (int)get_group_id(0);
  Tile tile = tiles[index];
  Clock clock = clocks[launch.clock];
  bool runs = clock_runs(clock, launch.stop), leads = ITEM_IN_GROUP == 0;
  Strip strip = strip_in(memory, model_of(launch), tile,
                         (Metrics){geometry, launch.plane, tile.extent},
                         perimeter_of(launch, kind, surfaces, records));
  Stage stage = {kind,    (scalar)step_ticks(launch, clock) * launch.numbers.tick,
                 state,   start,
                 sources, next,
                 &clocks[launch.clock + 1]};
  Tally tally = {{0, 0, 0, 0}, 0};
  if (leads)
    *largest_rate = 0;
  barrier(CLK_LOCAL_MEM_FENCE);

  march_tile(launch, strip, stage, runs ? tile.height : -2 * DEPTH, &tally);
  post_tally(launch, strip, kind, tally, largest_rate);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!runs)
    return;

  if (kind != STAGE_STORE)
    for (int ghost = tile.first_ghost + ITEM_IN_GROUP * LANES; ghost < tile.end_ghost;
         ghost += GROUP_SIZE * LANES)
      fill_ghosts(launch, next, ghosts, conditions, ghost);
  if (stage_records(kind))
    reduce_squares(strip, parts + ((size_t)launch.row * launch.part_count + index) * RESIDUAL_RECORD);
  if (leads && kind == STAGE_LAST)
    atomic_max(&stage.next_clock->rate, *largest_rate);
  if (leads && index == 0)
    wind_clock(launch, kind, clocks);
}

/* A kernel for each kind, so that none holds registers for another's work. */
#define FUSED_KERNEL(name, kind)                                                                   \
  KERNEL void name(LAUNCHED, FUSED_BUFFERS, LOCAL scalar *restrict memory) {            \
    LOCAL unsigned largest_rate;                                                                   \
    fused_stage(launch, kind, memory, &largest_rate, state, start, next, geometry, sources, tiles, \
                ghosts, conditions, surfaces, records, parts, clocks);                             \
  }

FUSED_KERNEL(fused_first, STAGE_FIRST)
FUSED_KERNEL(fused_middle, STAGE_MIDDLE)
FUSED_KERNEL(fused_last, STAGE_LAST)
FUSED_KERNEL(fused_store, STAGE_STORE)
