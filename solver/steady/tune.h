#include <stdlib.h>
#include <stdio.h>
#define TUNE(name, value) (getenv(#name) ? atof(getenv(#name)) : (value))
