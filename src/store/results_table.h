/* `results`, the view of packed results, as a virtual table. */
#pragma once

#include "store/store.h"

void results_table_register(Store *store);
