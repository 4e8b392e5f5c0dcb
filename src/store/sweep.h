/* For store.c. */
#pragma once

#include "store/store.h"

/* Deletes the names, messages and lists that only deleted records used. */
void sweep_run(Store *store);
