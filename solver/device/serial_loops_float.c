#define SINGLE_PRECISION
#include "device/serial_loops.c" // NOLINT(bugprone-suspicious-include): the same loops, in float
