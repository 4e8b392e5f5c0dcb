/* The history file. */
#pragma once

#include <glib.h>

typedef struct Store Store;

typedef enum {
    STORE_READ,   /* it must exist */
    STORE_UPDATE, /* it must exist; waits for other writers */
    STORE_CREATE, /* likewise, but it is made if need be, and damage may show only at the commit */
} StoreMode;

/* Once, before any store is opened. */
void store_init(void);

/* Refuses a damaged, foreign or newer file untouched. All work up to store_commit is one
 * transaction, so a command that is killed or fails leaves the history as it was. An older
 * format is upgraded; for reading, that happens in a temporary copy. For reading, a NULL `path`
 * gives an empty history. */
Store *store_open(const char *path, StoreMode mode, GError **error);

/* Whether the file is an SQLite database, of cidash or not. Never ask of one that is open: closing
 * it again would release its locks. */
gboolean store_is_database(const char *path);

/* Has SQLite look for damage in the whole file, as it does when a store is opened for writing. */
void store_verify(Store *store);

/* Reports the first failure of any statement since the store was opened. */
gboolean store_check(Store *store, GError **error);

/* Whether runs, jobs and findings were derived by this program, from the records that are stored
 * now, and under this key for all else that they depend on. 0 stands for any key. */
gboolean store_is_current(Store *store, gint64 key);
void store_mark_current(Store *store, gint64 key);

/* Moves a store that was opened for reading to a temporary copy, which can be brought up to date
 * while the file stays as it is. */
void store_detach(Store *store);

/* Makes the changes last. The store goes on reading that state. */
gboolean store_commit(Store *store, GError **error);

/* Drops what was not committed. */
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)
