/* Writes the findings to the history, for the views. */
#pragma once

#include "model/findings.h"
#include "store/store.h"

/* Replaces the stored findings, trends included. `findings` must be of FINDINGS_ALL. */
void store_save_findings(Store *store, const History *history, const Findings *findings);
