/* The fused stage: all eight stages in one launch and one pass over memory. A work-group marches up
 * its tile, and then fills the ghosts that derive from its own cells, ready for the next stage. */
#pragma once

#include "fused/march.h"
#include "ghosts.h"

typedef struct {
  GLOBAL const scalar *state, *start;
  GLOBAL scalar *next;
  GLOBAL const scalar *geometry, *sources;
  GLOBAL char *tables;
} Buffers;

/* On a small grid a GPU's time is one chain of waits, and these tables would each add a link. */
FUNCTION void fetch_tables(Launch launch, Strip strip, GLOBAL const Ghost *ghosts,
                           GLOBAL const scalar *conditions) {
  Tile tile = strip.tile;
  int ghost = tile.first_ghost + ITEM_IN_GROUP, column = tile.i + ITEM_IN_GROUP;
  FaceSite row_end = {tile.extent, ALONG_I, column, tile.j},
           along_row = {tile.extent, ALONG_J, column, tile.j};
  fetch_early(strip.perimeter.surfaces + perimeter_face(row_end, ITEM_IN_GROUP));
  fetch_early(strip.perimeter.surfaces + perimeter_face(along_row, column));
  if (ghost >= tile.end_ghost)
    return;
  fetch_early(ghosts + ghost);
  UNROLLED
  for (int field = 0; field < CONDITION_FIELDS; field++)
    fetch_early(conditions + (size_t)field * launch.ghost_count + ghost);
}

FUNCTION GLOBAL void *table(Launch launch, GLOBAL char *tables, int which) {
  return tables + (size_t)launch.table_pages[which] * TABLE_PAGE;
}

FUNCTION Tile tile_at(Launch launch, GLOBAL char *tables, int index) {
  return ((GLOBAL const Tile *)table(launch, tables, TABLE_TILES))[index];
}

FUNCTION void fused_stage(Launch launch, int kind, int index, Tile tile, Buffers buffers,
                          LOCAL scalar *memory, LOCAL unsigned *largest_rate) {
  GLOBAL char *tables = buffers.tables;
  GLOBAL const Ghost *ghosts = table(launch, tables, TABLE_GHOSTS);
  GLOBAL const scalar *conditions = table(launch, tables, TABLE_CONDITIONS);
  GLOBAL scalar *parts = table(launch, tables, TABLE_PARTS);
  GLOBAL Clock *clocks = table(launch, tables, TABLE_CLOCKS);
  Clock clock = clocks[launch.clock];
  bool runs = clock_runs(clock, launch.stop), leads = ITEM_IN_GROUP == 0;
  Strip strip = strip_in(memory, model_of(launch), tile,
                         (Metrics){buffers.geometry, launch.plane, tile.extent},
                         perimeter_of(launch, kind, table(launch, tables, TABLE_SURFACES),
                                      table(launch, tables, TABLE_RECORDS)));
  Stage stage = {kind,
                 (scalar)step_ticks(launch, clock) * launch.numbers.tick,
                 buffers.state,
                 buffers.start,
                 buffers.sources,
                 buffers.next,
                 &clocks[launch.clock + 1]};
  Tally tally = {{0, 0, 0, 0}, 0};
  if (leads)
    *largest_rate = 0;
  if (leads && runs && index == 0)
    wind_clock(launch, kind, clocks);
  if (LANES == 1)
    fetch_tables(launch, strip, ghosts, conditions);

  march_tile(launch, strip, stage, runs ? tile.height : -1, &tally);
  post_tally(launch, strip, kind, tally, largest_rate);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (!runs)
    return;

  if (kind != STAGE_STORE)
    for (int ghost = tile.first_ghost + ITEM_IN_GROUP * LANES; ghost < tile.end_ghost;
         ghost += GROUP_SIZE * LANES)
      fill_ghosts(launch, stage.next, ghosts, conditions, ghost);
  if (stage_records(kind))
    reduce_squares(strip,
                   parts + ((size_t)launch.row * launch.part_count + index) * RESIDUAL_RECORD);
  if (leads && kind == STAGE_LAST)
    atomic_max(&stage.next_clock->rate, *largest_rate);
}

/* A kernel for each kind, so that none holds registers for another's work. */
#define FUSED_KERNEL(name, kind)                                                                   \
  KERNEL void name(LAUNCHED, GLOBAL const scalar *restrict state,                                  \
                   GLOBAL const scalar *restrict start, GLOBAL scalar *restrict next,              \
                   GLOBAL const scalar *restrict geometry, GLOBAL const scalar *restrict sources,  \
                   GLOBAL char *restrict tables, LOCAL scalar *restrict memory) {                  \
    LOCAL unsigned largest_rate;                                                                   \
    int index = launch.first + (int)get_group_id(0);                                               \
    fused_stage(launch, kind, index, tile_at(launch, tables, index),                               \
                (Buffers){state, start, next, geometry, sources, tables}, memory, &largest_rate);  \
  }

FUSED_KERNEL(fused_first, STAGE_FIRST)
#if SCHEME_stages > 2
FUSED_KERNEL(fused_middle, STAGE_MIDDLE)
#endif
FUSED_KERNEL(fused_last, STAGE_LAST)
FUSED_KERNEL(fused_store, STAGE_STORE)
