/* The inside of a Writer, for the files of store/ that do its work. */
#pragma once

#include "base/hash.h"
#include "store/kept_logs.h"
#include "store/packer.h"
#include "store/scrub.h"
#include "store/writer.h"

struct Writer {
    Store *store;
    const Redactor *redactor;
    const Settings *settings;
    Packer *packer;
    LogQueue *logs;
    Scrubber *scrubber;
    gint64 last_batch, batch; /* the last that holds something, and that of the files to come */
    gint64 readers;           /* their versions_fingerprint */
    gboolean has_changed, has_merged;
    GStringChunk *text;

    GArray *stored;      /* Source; NULL before writer_load_known */
    GHashTable *known;   /* those of `stored` that are up to date, by source_key */
    GArray *repeats;     /* files that were written again with content that the history had */
    GHashTable *changed; /* for each origin, a count of its files that came in a new version */
};

/* What tells a source from all others, as the key of a table. */
static inline gpointer source_key(const Source *source)
{
    return GSIZE_TO_POINTER(hash_number((guint64)source->place, source->content));
}

/* Stores a source whose batch and readers are filled in, unless the history has as good a reading
 * of it. Returns whether it did. */
gboolean writer_put(Writer *writer, const Source *source, const Document *document);

/* Lets the present readers add what they find in the kept logs of outdated sources. */
void reread_kept_logs(Writer *writer);
