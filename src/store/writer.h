/* Adds sources to the history. All text is cleaned of secrets on its way in. */
#pragma once

#include "model/document.h"
#include "model/redact.h"
#include "model/settings.h"
#include "model/source.h"
#include "store/store.h"

/* All that one writer adds is one batch. */
typedef struct Writer Writer;

Writer *writer_new(Store *store, const Redactor *redactor, const Settings *settings);

/* Call it after the last file. It stores what was held back, and reads the kept logs of the
 * sources that are still outdated. */
void writer_finish(Writer *writer);

void writer_free(Writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_free)

/* What came of a file on disk when it was last read. */
typedef struct {
    gint64 stamp;
    guint understood, damaged;
} FileStamp;

/* The stamp is 0 if these readers have not seen the file. */
FileStamp writer_find_stamp(Writer *writer, gint64 place);
void writer_set_stamp(Writer *writer, const Source *file, FileStamp stamp);

/* Whether a file that was seen before has been written since. Ask before setting its stamp. */
gboolean writer_is_rewritten(Writer *writer, const Source *file, gint64 stamp);

/* Prepares writer_recall for files of this size. Where reading them again is quicker than loading
 * the list of known files, it will know none. */
void writer_load_known(Writer *writer, gint64 bytes);

/* Whether these readers have read this content in this place; if so it sets the source's status and
 * message. Any thread may ask. */
gboolean writer_recall(const Writer *writer, Source *source);

/* Returns FALSE if the history had it already. A source that an older reader read is replaced. */
gboolean writer_add(Writer *writer, const Source *source, const Document *document);

/* Notes that its place now holds this source, which the history may have had before. */
void writer_touch(Writer *writer, const Source *source, gboolean rewritten);

/* Adds the sources of another history. `count` is raised for each, `added` for each new one. */
gboolean writer_merge(Writer *writer, const char *path, guint *count, guint *added, GError **error);
