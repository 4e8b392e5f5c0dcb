/* Writing a file so that it appears whole or not at all. */
#pragma once

#include <glib.h>
#include <json.h>
#include <stdio.h>

/* A file under a hidden name beside its target. That name is fixed, so what a killed process left
 * is replaced by the next. */
typedef struct {
    FILE *file; /* open to read and write */
    char *path;
    char *target;
} Draft;

/* Makes the target's folder too. */
Draft *draft_new(const char *target, GError **error);

/* Gives it the target's name. */
gboolean draft_keep(Draft *draft, GError **error);

/* Removes it, unless it was kept. */
void draft_free(Draft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Draft, draft_free)

/* Gives the number of bytes read, 0 at the end, or less on failure. */
typedef gssize (*ReadFunction)(gpointer source, void *buffer, gsize size);

/* Each fills the draft from a source. A source that cannot be read to its end, or is no sound
 * gzip file, gives G_FILE_ERROR_INVAL. */
gboolean draft_compress(Draft *draft, ReadFunction read, gpointer source, GError **error);
gboolean draft_compress_file(Draft *draft, const char *path, GError **error);
gboolean draft_decompress_file(Draft *draft, const char *path, GError **error);

gboolean draft_write_json(const char *target, json_object *value, GError **error);

/* Fails with errno's message, as in "cannot `verb` `path`". */
gboolean fail_on_file(GError **error, const char *verb, const char *path);
