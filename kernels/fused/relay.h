/* Many steps in one launch, for grids so small that a launch would cost as much as its work.
 *
 * A leg is one tile of one stage. Work-groups claim legs in order, and run each once the stage
 * before it has finished. A group waits only for legs that running groups have claimed, so the
 * relay ends however few groups the device runs at once. OpenCL 1.2 does not order memory between
 * groups, so the host uses it only on devices that do. */
#pragma once

#include "fused/stage.h"
#include "runge_kutta.h"

#ifdef RELAYS

#ifdef NVIDIA
FUNCTION void publish_leg(GLOBAL Relay *relay) {
  __asm__ volatile("red.release.gpu.global.add.s32 [%0], 1;" : : "l"(&relay->finished) : "memory");
}

FUNCTION int published_legs(GLOBAL Relay *relay) {
  int legs;
  __asm__ volatile("ld.acquire.gpu.global.s32 %0, [%1];"
                   : "=r"(legs)
                   : "l"(&relay->finished)
                   : "memory");
  return legs;
}
#else
FUNCTION void publish_leg(GLOBAL Relay *relay) {
  atomic_inc(&relay->finished);
}

FUNCTION int published_legs(GLOBAL Relay *relay) {
  return atomic_add(&relay->finished, 0);
}
#endif

/* The claim goes first, so that its answer travels while the group finishes. */
FUNCTION int next_leg(GLOBAL Relay *relay, bool ran_one, LOCAL int *shared) {
  int claimed = ITEM_IN_GROUP == 0 ? atomic_inc(&relay->claimed) : 0;
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  if (ITEM_IN_GROUP == 0) {
    if (ran_one)
      publish_leg(relay);
    *shared = claimed;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return *shared;
}

FUNCTION void await_legs(GLOBAL Relay *relay, int legs) {
  while (ITEM_IN_GROUP == 0 && published_legs(relay) < legs) {
  }
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* Runs launch.count steps from launch.row. The batch started in `first`. */
KERNEL void fused_relay(LAUNCHED, GLOBAL scalar *first, GLOBAL scalar *second, GLOBAL scalar *third,
                        GLOBAL const scalar *restrict geometry,
                        GLOBAL const scalar *restrict sources, GLOBAL char *tables,
                        LOCAL scalar *restrict memory) {
  LOCAL unsigned largest_rate;
  LOCAL int shared;
  GLOBAL Relay *relay = (GLOBAL Relay *)table(launch, tables, TABLE_RELAYS) + launch.row;
  int tiles = launch.part_count, legs = launch.count * launch.stages * tiles;
  int row = launch.row, stage = 0, first_leg = 0;
  for (int leg = next_leg(relay, false, &shared); leg < legs;
       leg = next_leg(relay, true, &shared)) {
    for (; leg >= first_leg + tiles; first_leg += tiles)
      if (++stage == launch.stages)
        stage = 0, row++;
    StagePlan plan = plan_stage(launch.stages, row, stage);
    Launch now = launch;
    now.row = row, now.clock = plan.clock, now.numbers.start_weight = plan.start_weight;
#define BUFFER(which) ((which) == 0 ? first : (which) == 1 ? second : third)
    Buffers buffers = {
        BUFFER(plan.state), BUFFER(plan.start), BUFFER(plan.next), geometry, sources, tables};
#undef BUFFER
    Tile tile = tile_at(launch, tables, leg - first_leg);
    await_legs(relay, first_leg);
    fused_stage(now, plan.kind, leg - first_leg, tile, buffers, memory, &largest_rate);
  }
}

#endif
