/* Fills ghost cells from the host's table, LANES at a time. The table is padded so that the ghosts
 * of such a packet share their rules. */
#pragma once

#include "fields.h"
#include "physics/boundary_state.h"

/* Conditions are stored as one array per field, with an entry for each ghost and turn. */
FUNCTION Condition load_condition(Launch launch, GLOBAL const scalar *conditions, int ghost,
                                  int turn) {
  size_t plane = (size_t)launch.ghost_count;
  GLOBAL const scalar *at = conditions + turn * plane * CONDITION_FIELDS + ghost;
  return (Condition){load_vector(at, plane), load_primitive(at + 2 * plane, plane),
                     load(at + (2 + VARIABLES) * plane)};
}

FUNCTION void fill_ghosts(Launch launch, GLOBAL scalar *state, GLOBAL const Ghost *ghosts,
                          GLOBAL const scalar *conditions, int first) {
  size_t plane = (size_t)launch.plane;
  Lanes parts[VARIABLES];
  FOR_EACH_LANE (lane) {
    int source = ghosts[first + lane].source;
    UNROLLED
    for (int k = 0; k < VARIABLES; k++)
      parts[k].lane[lane] = state[k * plane + source];
  }
  if (ghosts[first].rules[0] != GHOST_COPY) {
    Model model = model_of(launch);
    Primitive ghost = to_primitive(
        model.gas, (Conserved){parts[0].all, parts[1].all, parts[2].all, parts[3].all});
    for (int turn = 0; turn < 2 && ghosts[first].rules[turn] != GHOST_COPY; turn++)
      ghost = ghost_state(model, ghosts[first].rules[turn], ghost,
                          load_condition(launch, conditions, first, turn));
    Conserved filled = to_conserved(model.gas, ghost);
    parts[0].all = filled.mass, parts[1].all = filled.x_momentum;
    parts[2].all = filled.y_momentum, parts[3].all = filled.energy;
  }
  FOR_EACH_LANE (lane) {
    int target = ghosts[first + lane].target;
    UNROLLED
    for (int k = 0; k < VARIABLES; k++)
      state[k * plane + target] = parts[k].lane[lane];
  }
}
