/* Results as the history keeps them: numbers in place of all text. */
#pragma once

#include "model/facts.h"

/* Where a test is defined. Each is 0 if unknown. */
typedef struct {
    guint32 file, line;
} Location;

typedef struct {
    guint32 test, message; /* ids in their tables */
    guint32 milliseconds;  /* G_MAXUINT32 if unknown */
    guint16 retries;
    guint8 status;
    Location location;
} Entry;

/* A stored ResultSet, without its results. The counts include the unnamed tests. */
typedef struct {
    gint64 id, record_id, list_id, locations_id;
    const char *format;
    gboolean from_console, incomplete;
    TestCounts counts, unnamed;
} SetRow;
