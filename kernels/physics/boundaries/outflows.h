/* Outflows. */
#pragma once

#include "physics/boundaries/condition.h"

FUNCTION Primitive ghost_extrapolated(Model model, Primitive inside, Condition condition) {
  (void)model, (void)condition;
  return inside;
}

/* Reads the pressure. The ghost lies behind the one wave that takes the gas inside to that
 * pressure. If the flow sweeps that wave out, the pressure has no say; but one high enough drives a
 * shock into even a supersonic stream. */
FUNCTION Primitive ghost_back_pressure(Model model, Primitive inside, Condition condition) {
  scalar above = K(0.5) * (model.gas.gamma + 1), below = K(0.5) * (model.gas.gamma - 1);
  real pressure = condition.given.pressure;
  real compressed = above * pressure + below * inside.pressure;
  real mass_rate = root(inside.density * compressed);
  real push = quotient(inside.pressure - pressure, mass_rate);
  Primitive behind = {
      inside.density * quotient(compressed, below * pressure + above * inside.pressure),
      inside.u + push * condition.normal.x, inside.v + push * condition.normal.y, pressure};
  real sound = sound_speed(model.gas, inside);
  real swept = inner(velocity(inside), condition.normal) -
               maximum(quotient(mass_rate, inside.density), sound);
  /* A sudden switch would flicker at a sonic face, and no steady run could settle. */
  real fade = minimum(maximum(quotient(4 * swept, sound), 0), 1);
  return primitive_plus(behind, fade, primitive_minus(inside, behind));
}
