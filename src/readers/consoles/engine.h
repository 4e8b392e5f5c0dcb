/* Reads the console of any runner that has a description. */
#pragma once

#include "readers/consoles/console.h"

/* Its functions take the run's Runner to be the start of a Grammar. */
extern const Runner engine_runner;
