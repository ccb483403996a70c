/* The operations whose fastest form depends on the device. */
#pragma once

#include "portable.h"

/* fmin and fmax also handle NaN, which costs a fifth of the run time on PoCL. */
FUNCTION real minimum(real a, real b) { return a < b ? a : b; }
FUNCTION real maximum(real a, real b) { return a > b ? a : b; }
FUNCTION real square(real a) { return a * a; }

#if defined(NVIDIA) && !defined(SINGLE_PRECISION)
/* The hardware's 20-bit estimate and one cubic refinement are good to about an ulp, without the
 * branches for special values that IEEE division takes. Roots need a positive argument. */
FUNCTION real reciprocal(real a) {
  real estimate;
  __asm__("rcp.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(a));
  real error = fma(-a, estimate, 1.0);
  return fma(estimate, fma(error, error, error), estimate);
}

FUNCTION real scaled_inverse_root(real scale, real a) {
  real estimate;
  __asm__("rsqrt.approx.ftz.f64 %0, %1;" : "=d"(estimate) : "d"(a));
  real error = fma(-a * estimate, estimate, 1.0), scaled = scale * estimate;
  return fma(scaled * error, fma(error, 0.375, 0.5), scaled);
}

FUNCTION real quotient(real a, real b) { return a * reciprocal(b); }
FUNCTION real root(real a) { return scaled_inverse_root(a, a); }
FUNCTION real root_of_quotient(real a, real b) { return scaled_inverse_root(a, a * b); }
#else
FUNCTION real reciprocal(real a) { return 1 / a; }
FUNCTION real quotient(real a, real b) { return a / b; }
FUNCTION real root(real a) { return sqrt(a); }
FUNCTION real root_of_quotient(real a, real b) { return sqrt(a / b); }
#endif
