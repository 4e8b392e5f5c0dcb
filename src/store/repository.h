/* Keeps what a local clone said. */
#pragma once

#include "model/history.h"
#include "model/redact.h"
#include "model/repository.h"
#include "store/store.h"

/* Each returns whether the history changed. */
gboolean store_put_checkout(Store *store, const Checkout *checkout, const Redactor *redactor);
gboolean store_put_range(Store *store, const CommitRange *range, const Redactor *redactor);

/* Whether it has a checkout or a commit. */
gboolean store_knows_clone(Store *store);

/* Adds what another history knows and this one does not. */
void store_merge_repository(Store *store, Store *other, const Redactor *redactor);

/* Their text belongs to the history. The caller frees the range's array. */
Checkout history_read_checkout(const History *history);
CommitRange history_read_range(const History *history, const char *base, const char *head);
