/* What the placing of one run takes from the others, such as that the file at some path is usually
 * a report. Each precedent is a value under a hash. If they are kept, later runs can be placed
 * without the earlier ones, for as long as no value changes (placing/standalone.h). */
#pragma once

#include <glib.h>

typedef struct {
    GHashTable *values; /* all that were asked for or set */
    /* The value that an earlier placing left, or 0. NULL if all runs are being placed. */
    guint64 (*recall)(guint64 key, gpointer data);
    gpointer data;
    gboolean has_changed;
} Precedents;

/* 0 if there is none. */
guint64 precedents_get(Precedents *precedents, guint64 key);

/* Returns FALSE, and sets `has_changed`, if it had another value. */
gboolean precedents_set(Precedents *precedents, guint64 key, guint64 value);
