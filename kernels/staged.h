/* The staged back end's program. The serial back end compiles the same text as C. */
#pragma once

#include "monitors.h"
#include "stages/1_boundaries.h"
#include "stages/2_primitives.h"
#include "stages/3_time_step.h"
#include "stages/4_5_line_fluxes.h"
#include "stages/6_viscous_flux.h"
#include "stages/7_update.h"
#include "stages/8_residual.h"
