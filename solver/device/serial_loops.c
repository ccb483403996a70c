#include "device/serial_loops.h"

#include "staged.h"
#include "steady.h"

#define BUFFERS_1 buffers[0]
#define BUFFERS_2 BUFFERS_1, buffers[1]
#define BUFFERS_3 BUFFERS_2, buffers[2]
#define BUFFERS_4 BUFFERS_3, buffers[3]
#define BUFFERS_5 BUFFERS_4, buffers[4]
#define BUFFERS_6 BUFFERS_5, buffers[5]
#define BUFFERS_7 BUFFERS_6, buffers[6]
#define BUFFERS_8 BUFFERS_7, buffers[7]
#define BUFFERS_9 BUFFERS_8, buffers[8]
#define BUFFERS_10 BUFFERS_9, buffers[9]
#define BUFFERS_11 BUFFERS_10, buffers[10]

#define X(name, count)                                                                             \
  static void loop_##name(Launch launch, NDRange range, const Buffer *buffers) {                   \
    for (int j = 0; j < range.rows; j++)                                                           \
      for (int i = 0; i < range.items; i++)                                                        \
        name(i, j, launch, BUFFERS_##count);                                                       \
  }
COMMON_KERNELS(X)
STAGED_KERNELS(X)
STEADY_KERNELS(X)
#undef X

void PASTE(serial_loops_, SCALAR_NAME)(Kernel kernel, const void *launch, NDRange range,
                                       const Buffer *buffers) {
#define X(name, count) [KERNEL_##name] = loop_##name,
  static void (*const loops[KERNEL_COUNT])(Launch, NDRange, const Buffer *) = {
      COMMON_KERNELS(X) STAGED_KERNELS(X) STEADY_KERNELS(X)};
#undef X
  Launch unpacked;
  memcpy(&unpacked, launch, sizeof unpacked);
  loops[kernel](unpacked, range, buffers);
}
