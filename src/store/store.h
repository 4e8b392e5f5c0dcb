/* The history file. */
#pragma once

#include <glib.h>

typedef struct Store Store;

typedef enum {
    STORE_READ,   /* it must exist */
    STORE_UPDATE, /* it must exist; waits for other writers */
    STORE_CREATE, /* likewise, but it is made if need be */
} StoreMode;

/* Refuses a damaged, foreign or newer file untouched. All work up to store_commit is one
 * transaction, so a command that is killed or fails leaves the history as it was. */
Store *store_open(const char *path, StoreMode mode, GError **error);

/* Reports the first failure of any statement since the store was opened. */
gboolean store_check(Store *store, GError **error);

/* Makes the changes last. The store goes on reading that state. */
gboolean store_commit(Store *store, GError **error);

/* Drops what was not committed. */
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
