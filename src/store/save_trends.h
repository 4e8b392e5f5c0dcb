/* Fills the tables of trends.sql. */
#pragma once

#include "model/trends.h"
#include "store/store.h"

/* Replaces what was saved before. store_check reports a failure. */
void store_save_trends(Store *store, const History *history, const Trends *trends);
