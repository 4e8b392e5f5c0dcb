/* Text that many rows repeat is stored once, and a column of the type STRING_ID holds its id.
 * Two forms save more: a service's id that is a number is stored as its negative, and a link that
 * ends with the id of its row is stored with a mark in that place, which makes most links equal. */
#pragma once

#include "model/redact.h"
#include "store/store.h"

typedef struct Strings Strings;

void strings_free(Strings *strings);

/* The id of clean text, or 0 if it is not stored. */
gint64 strings_find(Store *store, const char *text);

/* Stores clean text if it is new, and returns its id. */
gint64 strings_add(Store *store, const char *text);

/* The text lives as long as the store. NULL for 0. */
const char *strings_text(Store *store, gint64 id);

/* What to store for a service's id, or 0 if it is no number. */
gint64 strings_encode_number(const char *service_id);

/* What to store for a link, or NULL where it stays as it is. Valid until this is called again. */
const char *strings_shorten_link(Store *store, const char *link, const char *service_id);

/* The text of a STRING_ID in any of its forms. For a link, `service_id` is that of its row. What
 * has to be put together goes to `text`. */
const char *strings_read(Store *store, gint64 id, const char *service_id, GStringChunk *text);

/* Appends the SQL for the text of `column`. For a link, `id_column` names its row's service id. */
void strings_append_sql(GString *sql, const char *column, const char *id_column);
