/* Inflows. The Riemann solver at the face lets outgoing waves leave. */
#pragma once

#include "physics/boundaries/condition.h"

FUNCTION Primitive ghost_given_state(Model model, Primitive inside, Condition condition) {
  (void)model, (void)inside;
  return condition.given;
}

/* Where the given state enters below the speed of sound, its pressure is not the inflow's
 * to set. */
FUNCTION Primitive ghost_given_flow(Model model, Primitive inside, Condition condition) {
  Primitive ghost = condition.given;
  real entering = -inner(velocity(ghost), condition.normal);
  mask grazes = 100 * square(entering) < inner(velocity(ghost), velocity(ghost));
  ghost.pressure = !grazes && entering >= 0 && entering < sound_speed(model.gas, ghost)
                       ? inside.pressure
                       : ghost.pressure;
  return ghost;
}

/* Reads the reservoir's density and pressure, and a unit direction in place of a velocity. The gas
 * expands isentropically to the speed found inside, or to sonic speed if that is less. */
FUNCTION Primitive ghost_reservoir(Model model, Primitive inside, Condition condition) {
  Gas gas = model.gas;
  Primitive reservoir = condition.given;
  real sound_squared = gas.gamma * theta_of(reservoir);
  real speed = minimum(maximum(inner(velocity(inside), velocity(reservoir)), 0),
                       root(2 / (gas.gamma + 1) * sound_squared));
  real cooling = 1 - K(0.5) * (gas.gamma - 1) * quotient(square(speed), sound_squared);
  real thinning = power(cooling, gas.energy_per_pressure);
  return (Primitive){reservoir.density * thinning, speed * reservoir.u, speed * reservoir.v,
                     reservoir.pressure * thinning * cooling};
}
