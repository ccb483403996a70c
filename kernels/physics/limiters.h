/* Slope limiters. From the differences behind and ahead of a cell, each gives the change across it.
 * `smooth` is the square of a difference too small to be
 * a discontinuity. */
#pragma once

#include "physics/model.h"

/* Van Albada, van Leer and Roberts (1982). It has no kink, so a steady residual can fall, and it
 * leaves small differences unlimited, so smooth extrema keep second order. */
FUNCTION real limiter_van_albada(real behind, real ahead, real smooth) {
  real weigh_ahead = behind * behind + smooth, weigh_behind = ahead * ahead + smooth;
  return quotient(weigh_behind * behind + weigh_ahead * ahead, weigh_behind + weigh_ahead);
}

FUNCTION real limiter_van_leer(real behind, real ahead, real smooth) {
  (void)smooth;
  real product = behind * ahead;
  return product > 0 ? quotient(2 * product, behind + ahead) : 0;
}

FUNCTION real smaller_if_same_sign(real a, real b) {
  return a * b > 0 ? (fabs(a) < fabs(b) ? a : b) : 0;
}

FUNCTION real limiter_minmod(real behind, real ahead, real smooth) {
  (void)smooth;
  return smaller_if_same_sign(behind, ahead);
}

/* Van Leer's monotonized central limiter. */
FUNCTION real limiter_mc(real behind, real ahead, real smooth) {
  (void)smooth;
  return smaller_if_same_sign(K(0.5) * (behind + ahead), 2 * smaller_if_same_sign(behind, ahead));
}

/* Fromm's scheme, for flows without shocks. */
FUNCTION real limiter_none(real behind, real ahead, real smooth) {
  (void)smooth;
  return K(0.5) * (behind + ahead);
}

#define LIMITERS(X) X(van_albada) X(van_leer) X(minmod) X(mc) X(none)

#define X(name) LIMITER_##name,
enum { LIMITERS(X) };
#undef X

FUNCTION real limited_change(Model model, real behind, real ahead, real smooth) {
  switch (model.scheme.limiter) {
  default:
#define X(name)                                                                                    \
  case LIMITER_##name:                                                                             \
    return limiter_##name(behind, ahead, smooth);
    LIMITERS(X)
#undef X
  }
}
