/* The shock sensor that the fluxes are handed. The carbuncle grows at faces that cross a shock at
 * right angles, so it looks at the pressure jump along the face as well as through it. */
#pragma once

#include "physics/model.h"

/* Undivided, since nearly every face only asks whether there is an excess. */
typedef struct {
  real excess; /* of the jump over that of a pressure ratio of 1.2 */
  real level;
} ShockSensor;

FUNCTION ShockSensor shock_sensor(FaceCells cells) {
  real back = cells.before[0].state.pressure + cells.after[0].state.pressure;
  real on = cells.before[2].state.pressure + cells.after[2].state.pressure;
  real before = cells.before[1].state.pressure, after = cells.after[1].state.pressure;
  real jump = fabs(on - back) + 2 * fabs(after - before), level = on + back;
  return (ShockSensor){jump - K(0.1) * level, level};
}

/* Rises smoothly from 0 to 1, which it reaches at a pressure ratio of about 2. */
FUNCTION real shock_strength(ShockSensor sensor) {
  real ramp = minimum(maximum(4 * quotient(sensor.excess, sensor.level), 0), 1);
  return square(ramp) * (3 - 2 * ramp);
}
