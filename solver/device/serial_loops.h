/* The kernels as plain C loops, compiled once for each precision. */
#pragma once

#include "device/kernel_table.h"

void serial_loops_double(Kernel kernel, const void *launch, NDRange range, const Buffer *buffers);
void serial_loops_float(Kernel kernel, const void *launch, NDRange range, const Buffer *buffers);
