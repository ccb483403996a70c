/* SIGINT and SIGTERM ask a run to save and stop; SIGUSR1, to save and go on. */
#pragma once

#include <stdbool.h>

void signals_catch(void);
bool signals_want_stop(void);

/* True once for each request. */
bool signals_take_save(void);
