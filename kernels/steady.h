/* The steady solver's program. The serial back end compiles the same text as C. */
#pragma once

#include "steady/jacobian.h"
#include "steady/krylov.h"
#include "steady/multigrid.h"
#include "steady/totals.h"
