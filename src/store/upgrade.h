/* Gives a history the tables of this program. For store/ alone. */
#pragma once

#include "store/store.h"

/* Raise this with any change to schema.sql or to the layout of a blob. */
enum { FORMAT_VERSION = 2 };

/* 0 for an empty file. */
gint64 upgrade_format_version(Store *store);

gboolean upgrade_is_needed(Store *store);

/* Brings the kept tables to the present format, and makes the derived ones anew, empty. The user's
 * own tables, views, indexes and triggers stay. It is part of the store's transaction. */
void upgrade_run(Store *store);

/* What leaving a format takes beyond the differences between its schema and the present one.
 * `before` sees the old tables. `after` sees the new ones, and those that are about to be dropped.
 */
typedef struct {
    void (*before)(Store *store), (*after)(Store *store);
} Migration;

extern const Migration from_format_1;
