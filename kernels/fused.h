/* The fused back end's program. */
#pragma once

#include "fused/relay.h"
#include "monitors.h"
#include "stages/1_boundaries.h"
