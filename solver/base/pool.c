#include "base/pool.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct PoolEntry {
  struct PoolEntry *older;
  void *resource;
  void (*release)(void *);
};

void pool_release(Pool *pool) {
  while (pool->newest) {
    struct PoolEntry *entry = pool->newest;
    pool->newest = entry->older;
    entry->release(entry->resource);
    free(entry);
  }
}

Error pool_adopt(Pool *pool, void *resource, void (*release)(void *)) {
  struct PoolEntry *entry = malloc(sizeof *entry);
  if (!entry) {
    release(resource);
    return fail(ERROR_SYSTEM, "out of memory");
  }
  *entry = (struct PoolEntry){pool->newest, resource, release};
  pool->newest = entry;
  return NULL;
}

void *pool_allocate(Pool *pool, size_t count, size_t size) {
  void *memory = calloc(count ? count : 1, size);
  return memory && !pool_adopt(pool, memory, free) ? memory : NULL;
}

Error pool_format(Pool *pool, const char **text, const char *format, ...) {
  char *formatted = NULL;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&formatted, format, arguments);
  va_end(arguments);
  if (length < 0)
    return fail(ERROR_SYSTEM, "out of memory");
  *text = formatted;
  return pool_adopt(pool, formatted, free);
}
