/* Applies new patterns for secrets to what a history already holds. */
#pragma once

#include "model/redact.h"
#include "store/store.h"

/* Does nothing if the patterns are those of the last call. */
void store_scrub(Store *store, const Redactor *redactor);
