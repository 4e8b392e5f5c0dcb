/* Downloading a run's files. One that is there already, from a fetch that was cut off, is kept. */
#pragma once

#include "remote/draft.h"
#include "remote/fetch.h"

/* A draft beside `file` that holds the answer, and is not meant to be kept. */
Draft *download_draft(const Fetch *fetch, const char *path, const char *file, GError **error);

gboolean download_compressed(const Fetch *fetch, const char *path, const char *file,
                             GError **error);

/* Likewise, but a log that is gone is only counted. */
gboolean download_log(const Fetch *fetch, const char *path, const char *file, GError **error);

/* Whether the options choose an artifact of this name. */
gboolean download_is_wanted(const FetchOptions *options, const char *name);

/* One that is too large is left out with a warning. `size` is 0 where it is unknown. */
gboolean download_artifact(const Fetch *fetch, const char *path, const char *file, const char *name,
                           gint64 size, GError **error);
