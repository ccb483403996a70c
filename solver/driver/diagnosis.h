/* Says where and why a run diverged or did not converge, and what to try. */
#pragma once

#include "stepping/advance.h"

/* Every rank calls it, and gets the message of the first that has the bad cell. */
Error diagnose_divergence(const Solver *solver, Fault fault);

Error diagnose_stall(const Solver *solver, double drop);
