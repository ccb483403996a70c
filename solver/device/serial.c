/* The serial back end's device: host memory, and loops in place of NDRanges. */
#include "device/device.h"

#include "device/serial_loops.h"

/* As much scratch as the line kernels may ask for: a whole line of most grids. */
enum { SCRATCH_BYTES = 1 << 18 };

typedef struct {
  Device device;
  double scratch[SCRATCH_BYTES / sizeof(double)];
} Serial;

static Error allocate(Device *device, Pool *pool, size_t bytes, Buffer *buffer) {
  (void)device;
  char *memory;
  ALLOCATE(pool, memory, bytes);
  *buffer = memory;
  return NULL;
}

static Error slice(Device *device, Pool *pool, Buffer whole, size_t offset, size_t bytes,
                   Buffer *part) {
  (void)device, (void)pool, (void)bytes;
  *part = (char *)whole + offset;
  return NULL;
}

static void fill(Device *device, Buffer buffer, size_t bytes, unsigned char byte) {
  (void)device;
  memset(buffer, byte, bytes);
}

static void write_bytes(Device *device, Buffer buffer, size_t offset, size_t bytes,
                        const void *from) {
  (void)device;
  memcpy((char *)buffer + offset, from, bytes);
}

static void read_bytes(Device *device, Buffer buffer, size_t offset, size_t bytes, void *to) {
  (void)device;
  memcpy(to, (char *)buffer + offset, bytes);
}

static void launch_loops(Device *device, Kernel kernel, const void *launch, size_t launch_size,
                         NDRange range, const Buffer *buffers) {
  (void)launch_size;
  Buffer arguments[MAX_KERNEL_BUFFERS];
  for (int k = 0; k < MAX_KERNEL_BUFFERS; k++)
    arguments[k] = buffers[k] || !range.local_bytes ? buffers[k] : ((Serial *)device)->scratch;
  (device->scalar_size == sizeof(float) ? serial_loops_float
                                        : serial_loops_double)(kernel, launch, range, arguments);
}

static Error await_transfers(Device *device) {
  (void)device;
  return NULL;
}

Error serial_open(Pool *pool, Device **device) {
  static const DeviceOperations operations = {allocate,   slice,        fill,           write_bytes,
                                              read_bytes, launch_loops, await_transfers};
  Serial *serial;
  ALLOCATE(pool, serial, 1);
  serial->device = (Device){.operations = &operations,
                            .name = "one CPU core, in plain C",
                            .memory = host_memory(),
                            .largest_buffer = host_memory(),
                            .local_memory = SCRATCH_BYTES,
                            .compute_units = 1,
                            .largest_group = 1,
                            .lanes = 1};
  *device = &serial->device;
  return NULL;
}
