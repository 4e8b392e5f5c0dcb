/* Writes the triage to the tables of triage.sql. */
#pragma once

#include "model/triage.h"
#include "store/store.h"

void store_save_triage(Store *store, const History *history, const Triage *triage);
